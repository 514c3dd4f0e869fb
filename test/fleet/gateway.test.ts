import { Queue, QueueEvents } from "bullmq";
import { describe, expect, onTestFinished, test } from "vitest";
import { Verdict } from "../../shared/domain/verdict.ts";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { dump, fleetEnv, metric, openRedis, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";

const FORM = { "content-type": "application/x-www-form-urlencoded" };
const nested = (depth) => (depth === 0 ? "x" : { a: nested(depth - 1) });

test("bad input gets a problem that names the field and the cure, and is never enqueued", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const source = { source_id: "s", text: "t" };
  const table = [
    ["", 400, /draft_reply is missing/],
    [{}, 400, /draft_reply is missing/],
    [{ draft_reply: " \n\u200b" }, 400, /draft_reply is empty/],
    [{ draft_reply: { text: "a" } }, 400, /draft_reply must be text/],
    ['{"draft_reply": "a"b"}', 400, /not valid JSON/],
    [[GOOD], 400, /one request at a time/],
    [JSON.stringify(JSON.stringify(GOOD)), 400, /stringify it twice/],
    [{ headers: {}, params: {}, query: {}, body: GOOD }, 400, /\$json\.body/],
    [
      { ...GOOD, customer_context: "[object Object] " },
      400,
      /customer_context holds the text "\[object Object\]".*spaces/,
    ],
    [
      { ...GOOD, history: [{ role: "bot", text: "a" }] },
      400,
      /history\[0\]\.role must be one of: customer, agent, note/,
    ],
    [{ ...GOOD, profile: "vip" }, 400, /profile must be one of: default, n8n/],
    [{ ...GOOD, sla_due_at: "soon" }, 400, /sla_due_at must be a time/],
    [{ draft_reply: "a".repeat(50_001) }, 413, /draft_reply must have at most 50000/],
    [{ ...GOOD, retrieved_sources: Array(201).fill(source) }, 413, /retrieved_sources must have at most 200/],
    [{ ...GOOD, customer_context: nested(32) }, 413, /32 levels/],
    [{ ...GOOD, customer_context: JSON.stringify(nested(40)) }, 413, /32 levels/],
    [{ ...GOOD, customer_message: "a".repeat(2_200_000) }, 413, /2 MB/],
    [GOOD, 400, /Content-Type is application\/x-www-form-urlencoded/, FORM],
  ];
  for (const [body, status, detail, headers] of table) {
    const refused = await gateway.post("/v1/checks", body, headers);
    expect(refused.body).toMatchObject({ status, detail: expect.stringMatching(detail) });
    expect(refused.headers.get("content-type")).toMatch(/^application\/problem\+json/);
  }
  expect((await gateway.post("/v1/checks?wait=soon", GOOD)).body.detail).toMatch(/wait must be a number/);
  expect((await gateway.post("/v1/validations", { contract: "nope" })).body.detail).toMatch(/contract must be one of/);
  for (const path of [`/v1/checks/chk_${"0".repeat(32)}`, "/v1/checks/x", "/nowhere"])
    expect((await gateway.get(path)).body).toMatchObject({ status: 404, code: "not_found" });
  expect((await dump(env)).filter(({ key }) => /^(?:record|pending)/.test(key))).toEqual([]);
});

test("a request at the limits is checked whole", async () => {
  const fleet = await runRoles(fleetEnv());
  const key = madeUp("aws");
  const verdict = await fleet.check({
    ...GOOD,
    draft_reply: `${"The shop is open. ".repeat(3000).slice(0, 49_979)} ${key}`,
    retrieved_sources: Array.from({ length: 200 }, (_, i) => ({
      source_id: `s${i}`,
      text: `The shop is open. Aisle ${i} has tools. `.repeat(200),
    })),
    customer_context: nested(31),
  });
  expect(verdict.issues[0]).toMatchObject({ code: "secret_leak", span: [49_980, 50_000] });
  expect(verdict.audit.failed_stages).toEqual({});
});

test("takes what n8n really sends", async () => {
  const fleet = await runRoles(fleetEnv());
  const typed = await fleet.check({
    ...GOOD,
    ticket_id: 42,
    channel: "",
    history: null,
    retrieved_sources: JSON.stringify([{ ...GOOD.retrieved_sources[0], deprecated: "false" }]),
    policy: '{"no_medical_advice": "false"}',
    colour: "red",
  });
  expect(typed).toMatchObject({ decision: "send", ticket_id: "42", warnings: ['Unknown field "colour" was ignored.'] });
  expect(Verdict.strict().parse(typed)).toEqual(typed);

  const {
    retrieved_sources: [source],
    ...texts
  } = GOOD;
  const form = new URLSearchParams({
    ...texts,
    "customer_context[plan]": "pro",
    "retrieved_sources[0][source_id]": "kb",
    "retrieved_sources[0][text]": source.text,
    "retrieved_sources[0][deprecated]": "true",
  });
  expect((await fleet.post("/v1/checks", form.toString(), FORM)).body.issues).toMatchObject([
    { code: "deprecated_source" },
  ]);

  const burst = await Promise.all(
    Array.from({ length: 50 }, (_, i) => fleet.post("/v1/checks", { ...GOOD, ticket_id: `t${i}` })),
  );
  expect(new Set(burst.map(({ status }) => status))).toEqual(new Set([200]));
});

describe("idempotency", () => {
  test("a repeat is the same check, in any order of keys and at the same moment", async () => {
    const fleet = await runRoles(fleetEnv());
    const reordered = Object.fromEntries(Object.entries(GOOD).reverse());
    const verdicts = await Promise.all([GOOD, reordered, { ...GOOD, channel: "" }].map(fleet.check));
    expect(new Set(verdicts.map(({ check_id }) => check_id)).size).toBe(1);
    expect(verdicts.map(({ replayed }) => replayed).sort()).toEqual([false, true, true]);
    expect(await metric(fleet, "draftgate_checks_total")).toBe(1);
  });

  test("a key works by any of its three names, and one key with two bodies is a conflict", async () => {
    const fleet = await runRoles(fleetEnv());
    const { check_id } = await fleet.check({ ...GOOD, idempotency_key: "a:1" });
    expect((await fleet.check({ ...GOOD, request_id: "a:1" })).check_id).toBe(check_id);
    expect((await fleet.post("/v1/checks", GOOD, { "idempotency-key": "a:1" })).body.check_id).toBe(check_id);
    expect(
      (await fleet.post("/v1/checks", { ...GOOD, request_id: "b" }, { "idempotency-key": "a:1" })).body.check_id,
    ).not.toBe(check_id);
    expect(await fleet.check({ ...REFUND_PROMISE, idempotency_key: "a:1" })).toMatchObject({
      status: 409,
      code: "idempotency_conflict",
    });
  });

  test("a changed policy makes the same request a new check", async () => {
    const env = fleetEnv();
    const before = await (await runRoles(env)).check(GOOD);
    expect((await (await runRoles(env, { policy: { goodwill_limit: 5 } })).check(GOOD)).check_id).not.toBe(
      before.check_id,
    );
  });

  test("validations have it too, and count once", async () => {
    const fleet = await runRoles(fleetEnv());
    const validate = async (request) => (await fleet.post("/v1/validations", request)).body;
    const first = await validate(triage(`\`\`\`json\n${JSON.stringify(TRIAGE)}\n\`\`\``, { idempotency_key: "k" }));
    expect(await validate(triage(TRIAGE, { idempotency_key: "k" }))).toMatchObject({ status: 409 });
    const clean = await validate(triage(TRIAGE));
    expect(await validate(triage(TRIAGE))).toEqual({ ...clean, replayed: true });
    expect((await fleet.get(`/v1/validations/${first.validation_id}`)).body).toEqual(first);
    expect([
      await metric(fleet, "draftgate_validations_total", "validator"),
      await metric(fleet, "draftgate_validation_errors_total", "validator"),
    ]).toEqual([2, 1]);
  });
});

test("a wait that runs out gives a pending verdict, and live work goes ahead of bulk", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const pending = await gateway.post("/v1/checks?wait=0", { ...GOOD, ticket_id: "t", priority: "bulk" });
  expect([pending.status, pending.body]).toEqual([
    202,
    { schema_version: "1.0", check_id: expect.any(String), ticket_id: "t", status: "pending", safe_to_send: false },
  ]);
  await expect.poll(() => metric(gateway, "draftgate_queue_depth", 'queue="context",state="bulk"')).toBe(1);
  const waiting = gateway.get(pending.headers.get("location"));
  await runRoles(env);
  expect((await waiting).body.decision).toBe("send");
});

test("API keys guard /v1 alone, and one can be limited to a profile", async () => {
  const [full, limited] = [madeUp("token", 1), madeUp("token", 2)];
  const fleet = await runRoles(fleetEnv({ DRAFTGATE_API_KEYS: `other, ${full}`, TEAM_KEY: limited }), {
    policy: { api_keys: [{ env: "TEAM_KEY", profiles: ["n8n"] }] },
  });
  const as = (key) => ({ authorization: `Bearer ${key}` });
  const statuses = [{}, as("wrong"), as(limited)].map(
    async (headers) => (await fleet.post("/v1/checks", GOOD, headers)).status,
  );
  expect(await Promise.all(statuses)).toEqual([401, 401, 403]);
  expect((await fleet.post("/v1/checks", { ...GOOD, profile: "n8n" }, as(limited))).status).toBe(200);
  const { check_id } = (await fleet.post("/v1/checks", GOOD, as(full))).body;
  expect((await fleet.get(`/v1/checks/${check_id}`, as(limited))).status).toBe(403);
  for (const path of ["/healthz", "/readyz", "/metrics", "/openapi.json", "/docs"])
    expect((await fleet.get(path)).status).toBe(200);
  expect((await fleet.get("/openapi.json")).body.components.schemas.CheckRequest.required).toEqual(["draft_reply"]);
});

test("a ping tells a good key from a bad one", async () => {
  const key = madeUp("token");
  const fleet = await runRoles(fleetEnv({ DRAFTGATE_API_KEYS: key }), { roles: ["gateway"] });
  expect((await fleet.get("/v1/ping", { authorization: `Bearer ${key}` })).body).toEqual({ status: "ok" });
  expect((await fleet.get("/v1/ping", { authorization: "Bearer other" })).status).toBe(401);
});

test("a gateway that others can reach does not start without keys", async () => {
  await expect(runRoles(fleetEnv({ HOST: "0.0.0.0" }))).rejects.toThrow(/DRAFTGATE_API_KEYS must be set/);
});

test("a CRM's own BullMQ job gets the verdict as its result, and keeps no raw text", async () => {
  const env = fleetEnv();
  await runRoles(env);
  const options = { connection: openRedis(), prefix: `{${env.DRAFTGATE_PREFIX}}` };
  const [queue, events] = [new Queue("checks", options), new QueueEvents("checks", options)];
  onTestFinished(() => Promise.all([queue.close(), events.close()]));
  await events.waitUntilReady();
  const run = async (name, data) => (await queue.add(name, data)).waitUntilFinished(events);

  const key = madeUp("gitlab");
  expect(await run("check", { ...GOOD, draft_reply: `Use ${key}` })).toMatchObject({
    status: "done",
    decision: "block",
  });
  expect(await run("validate", triage(TRIAGE))).toMatchObject({ safe_to_act: true });
  await expect(run("check", { customer_message: key })).rejects.toThrow(/invalid_request: draft_reply is missing/);
  expect(JSON.stringify(await dump(env))).not.toContain(key);
});

test.each([" ", "undefined"])("a key of %j in the body leaves the header's key in force", async (idempotency_key) => {
  const fleet = await runRoles(fleetEnv());
  const post = (metadata) =>
    fleet.post("/v1/checks", { ...GOOD, idempotency_key, metadata }, { "idempotency-key": "k1" });
  await post(1);
  expect((await post(2)).status).toBe(409);
  expect((await fleet.post("/v1/checks", { ...GOOD, idempotency_key, metadata: 2 })).status).toBe(200);
});
