import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { createClient } from "../../shared/adapters/client/index.ts";
import { chatWith, codesOf, GOOD, NO_NEXT_STEP, TRIAGE, triage } from "../support/cases.ts";
import { dump, fleetEnv, metric, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { startProvider } from "../support/provider.ts";
import { RUDE, signedIn, startReceiver, verdictOf } from "../support/review.ts";

test("a preview approves nothing, and leaves no trace", async () => {
  const receiver = await startReceiver();
  const env = fleetEnv(receiver.env);
  const policy = { auto_send: { scored_by: ["builtin"] }, auto_revise: { max_attempts: 1 } };
  const fleet = await runRoles(env, { policy });
  const sent = await fleet.check({ ...GOOD, ticket_id: "t1" });
  const stored = async () =>
    (await dump(env))
      .filter(({ key }) => !/stalled|heartbeat|process/.test(key))
      .map(({ key }) => key)
      .sort();
  const before = await stored();

  const client = createClient({ url: fleet.url });
  const more = { ticket_id: "t1", callback_url: receiver.url, idempotency_key: "once" };
  const good = await client.preview({ ...GOOD, ...more });
  expect(good).toMatchObject({ decision: "send", safe_to_send: false, approved_text: null, warnings: [] });
  expect(good.route.action).toBe("show_operator");
  const rude = await client.preview({ ...RUDE, ...more });
  expect((await client.preview(chatWith("We have refunded $30.", { tool: "refund", result: false }))).decision).toBe(
    "block",
  );

  expect(await stored()).toEqual(before);
  expect((await fleet.get(`/v1/checks/${good.check_id}`)).status).toBe(404);
  expect((await verdictOf(fleet, sent.check_id)).safe_to_send).toBe(true);
  expect(await metric(fleet, "draftgate_checks_total")).toBe(1);
  expect(await metric(fleet, "draftgate_preview_seconds_count")).toBe(3);
  expect(receiver.requests).toEqual([]);
  expect(rude.issues).toEqual((await fleet.check(RUDE)).issues);
});

test("a partial draft is faulted for its finished sentences and its secrets, and never for what it lacks", async () => {
  const fleet = await runRoles(fleetEnv(), { roles: ["gateway"] });
  const codesFor = async (draft_reply, partial = true, ticket = GOOD) =>
    codesOf((await fleet.post("/v1/previews", { ...ticket, draft_reply, partial })).body);
  expect(await codesFor(NO_NEXT_STEP.draft_reply, false, NO_NEXT_STEP)).toContain("missing_next_step");
  expect(await codesFor(NO_NEXT_STEP.draft_reply, true, NO_NEXT_STEP)).not.toContain("missing_next_step");
  expect(await codesFor("The shop opens at 1", false)).not.toEqual([]);
  expect(await codesFor("The shop opens at 1")).toEqual([]);
  expect(await codesFor("<p>Hello! The shop opens at the</p>")).toEqual([]);
  expect(await codesFor("We have refunded your order")).toEqual([]);
  expect(await codesFor("We have refunded your order.")).toContain("unsupported_refund_promise");
  expect(await codesFor("We have refunded your order. The")).toContain("unsupported_refund_promise");
  expect(await codesFor("We have refunded your order\n")).toContain("unsupported_refund_promise");
  expect(await codesFor(`Use ${madeUp("github")}`)).toEqual(["secret_leak"]);

  expect(
    (await fleet.post("/v1/previews", { ...GOOD, draft_reply: "That comes to $140.", partial: true })).body.issues,
  ).toMatchObject([{ code: "unsupported_claim", severity: "medium" }]);
  const [issue] = (await fleet.post("/v1/previews", { ...GOOD, draft_reply: "Hi, {{name}}! We", partial: true })).body
    .issues;
  expect(issue.edit).toEqual({ span: [2, 12], text: "" });
  expect((await fleet.post("/v1/previews", { ...GOOD, partial: "maybe" })).body.detail).toMatch(/^partial must be/);
});

test("only a whole draft goes to the model unless the request says otherwise, and each limit leaves checks alone", async () => {
  const provider = await startProvider();
  const previews = { per_minute: 20, with_model_per_minute: 2 };
  const fleet = await runRoles(fleetEnv(provider.env), { policy: { previews } });
  const preview = (more) => fleet.post("/v1/previews", { ...GOOD, ...more });
  const judgeOf = async (more) => (await preview(more)).body.audit.model;
  expect([await judgeOf({ partial: true }), await judgeOf({ use_model: false })]).toEqual(["builtin", "builtin"]);
  expect(provider.calls).toEqual([]);
  expect([await judgeOf({}), await judgeOf({ partial: true, use_model: true })]).toEqual([
    "gpt-4o-mini",
    "gpt-4o-mini",
  ]);

  // A minute may end among them, so each flood is over twice its limit.
  for (const [count, more, limit] of [
    [5, {}, "with_model_per_minute"],
    [41, { partial: true }, "per_minute"],
  ]) {
    const answers = await Promise.all(Array.from({ length: count }, () => preview(more)));
    const refused = answers.find(({ status }) => status === 429);
    expect(refused.body.detail).toContain(`previews.${limit}`);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  }
  expect(await fleet.check(GOOD)).toMatchObject({ safe_to_send: true });
});

test("a panel's key previews, checks and reports for its own profile and its own checks, and does nothing else", async () => {
  const [PANEL_KEY, OTHER_PANEL_KEY, fullKey] = [randomUUID(), randomUUID(), randomUUID()];
  const receiver = await startReceiver();
  const fleet = await runRoles(fleetEnv({ ...receiver.env, PANEL_KEY, OTHER_PANEL_KEY, DRAFTGATE_API_KEYS: fullKey }), {
    policy: {
      auto_revise: { max_attempts: 1 },
      profiles: { agents: {} },
      api_keys: ["PANEL_KEY", "OTHER_PANEL_KEY"].map((env) => ({ env, profiles: ["agents"], panel: true })),
    },
  });
  const [panel, other, full] = [PANEL_KEY, OTHER_PANEL_KEY, fullKey].map((key) => ({ authorization: `Bearer ${key}` }));
  const request = { ...GOOD, draft_reply: `Hi, {{name}}! ${GOOD.draft_reply}`, profile: "agents" };
  const foreign = (await fleet.post("/v1/checks", { ...request, auto_revise: { max_attempts: 0 } }, full)).body;
  const own = (await fleet.post("/v1/checks", { ...request, profile: undefined }, panel)).body;
  expect(own).toMatchObject({ replayed: false, revised: null, audit: { profile: "agents" } });
  expect((await fleet.post("/v1/checks", request, panel)).body.check_id).toBe(own.check_id);
  expect((await fleet.get("/v1/panel", panel)).body).toEqual({ profile: "agents", shadow: false, reviews: true });
  expect((await fleet.post("/v1/previews", GOOD, panel)).body.audit.profile).toBe("agents");

  const { paths } = (await fleet.get("/openapi.json")).body;
  const open = [];
  for (const [path, methods] of Object.entries(paths))
    for (const method of Object.keys(methods).map((name) => name.toUpperCase())) {
      const { status } = await fleet.call(path.replace(/\{\w+\}/g, foreign.check_id), { method, headers: panel });
      if (status !== 403) open.push(`${method} ${path}`);
    }
  expect(open.sort()).toEqual([
    "GET /v1/panel",
    "GET /v1/ping",
    "POST /v1/checks",
    "POST /v1/previews",
    "POST /v1/sessions",
  ]);
  const feedback = `/v1/checks/${own.check_id}/feedback`;
  const refused = await Promise.all([
    fleet.get(`/v1/checks/${own.check_id}`, other),
    fleet.get("/v1/panel", full),
    fleet.post("/v1/checks", { ...GOOD, profile: "default" }, panel),
    fleet.post("/v1/previews", { ...GOOD, profile: "default" }, panel),
    fleet.post("/v1/checks", { ...GOOD, callback_url: receiver.url }, panel),
    fleet.post("/v1/validations", triage(TRIAGE), panel),
    fleet.post(feedback, { qa_decision: "send" }, panel),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));

  await (await signedIn(fleet)).act(own.check_id, "use_revision");
  const read = await fleet.get(`/v1/checks/${own.check_id}`, panel);
  expect(read.body.approved_text).toBe(own.suggested_revision);
  expect(read.headers.get("access-control-allow-origin")).toBe("*");
  expect((await fleet.post(feedback, { final_text: own.suggested_revision }, panel)).status).toBe(200);
  expect((await fleet.call("/v1/previews", { method: "OPTIONS" })).status).toBe(204);
});

test("a gateway with no panel's key answers no page of another origin", async () => {
  const fleet = await runRoles(fleetEnv(), { roles: ["gateway"] });
  expect((await fleet.call("/v1/previews", { method: "OPTIONS" })).status).toBe(404);
  expect((await fleet.get("/v1/ping")).headers.get("access-control-allow-origin")).toBeNull();
});
