import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { CHECKING_ROLES } from "../../shared/domain/topology.ts";
import { GOOD, TRIAGE, triage } from "../support/cases.ts";
import { dump, folderWith, metric, openRedis, runCommand, runRoles } from "../support/fleet.ts";
import { withDatabases } from "../support/history.ts";
import { madeUp } from "../support/made-up.ts";
import { hasPostgres } from "../support/postgres.ts";
import { RUDE, signedIn, startReceiver, verdictOf } from "../support/review.ts";

const { fleetOn, envFor, server } = withDatabases();
/** The kinds of key that name a record. A queue's stream of events is left out: it holds only about its last hundred. */
const keysWith = async (env, id) =>
  (await dump(env))
    .filter(({ key, text }) => !key.endsWith(":events") && (key + text).includes(id))
    .map(({ key }) => key.split(":")[0]);

describe.skipIf(!hasPostgres)("with PostgreSQL", () => {
  test("a closed record leaves only its idempotency key, which still holds, and every read gives what it gave", async () => {
    const fleet = await fleetOn("postgres");
    const request = { ...GOOD, ticket_id: "Order-7", idempotency_key: "seven" };
    const verdict = await fleet.check(request);
    const validation = (await fleet.post("/v1/validations", triage(TRIAGE, { ticket_id: "Order-7" }))).body;
    await fleet.settled(verdict.check_id, validation.validation_id);
    expect(await keysWith(fleet.env, verdict.check_id)).toEqual(["key"]);
    expect(
      (await dump(fleet.env)).filter(({ key }) => /^(?:ticket|spellings|log|archiv|unarchived)/.test(key)),
    ).toEqual([]);

    expect(await verdictOf(fleet, verdict.check_id)).toEqual(verdict);
    expect((await fleet.get(`/v1/validations/${validation.validation_id}`)).body).toEqual(validation);
    expect(await fleet.check(request)).toEqual({ ...verdict, replayed: true });
    expect((await fleet.check({ ...request, draft_reply: "Another." })).code).toBe("idempotency_conflict");
    const lead = await signedIn(fleet, "lena", "lead");
    expect((await lead.send("GET", `/v1/reviews/${verdict.check_id}`)).body.request).toMatchObject(GOOD);
    expect((await lead.send("GET", "/v1/tickets/Order-7")).body.results).toHaveLength(2);
    expect((await lead.send("GET", "/v1/tickets/order-7")).body.results).toContainEqual(verdict);
    await lead.send("PUT", "/v1/auto-send", { enabled: false });
    expect((await verdictOf(fleet, verdict.check_id)).safe_to_send).toBe(false);

    expect((await lead.send("DELETE", "/v1/tickets/Order-7")).body).toEqual({ erased: 2 });
    expect(await keysWith(fleet.env, verdict.check_id)).toEqual([]);
    expect(await fleet.check(request)).toMatchObject({ status: "done", replayed: false });
  });

  test("a newer draft supersedes an older one wherever each of them is", async () => {
    const fleet = await fleetOn("postgres");
    const draft = async (ticket_id, request, i) =>
      (await fleet.check({ ...request, ticket_id, idempotency_key: ticket_id + i })).check_id;
    const isSafe = async (id) => (await verdictOf(fleet, id)).safe_to_send;
    const older = await draft("T-1", GOOD, 1);
    await fleet.settled(older);
    expect(await isSafe(older)).toBe(true);
    const newer = await draft("T-1", GOOD, 2);
    expect([await isSafe(older), await isSafe(newer)]).toEqual([false, true]);
    await fleet.settled(newer);
    expect([await isSafe(older), await isSafe(newer)]).toEqual([false, true]);
    for (const id of [newer, older]) await fleet.post(`/v1/checks/${id}/feedback`, { csat: 5 });
    expect([await isSafe(older), await isSafe(newer)]).toEqual([false, true]);

    const reviewer = await signedIn(fleet);
    const escalated = await draft("T-2", RUDE, 1);
    await reviewer.act(escalated, { action: "escalate", team: "legal" });
    const closed = await draft("T-2", RUDE, 2);
    await reviewer.act(closed, "reject");
    await fleet.settled(closed);
    expect((await reviewer.act(escalated, "approve")).body.code).toBe("superseded");
  });

  test("a draft that comes back for a change supersedes nothing, and a label can be taken back after its check has left", async () => {
    const limited = madeUp("token");
    const env = await envFor("postgres", { SHOP_KEY: limited, DRAFTGATE_API_KEYS: "every profile" });
    const policy = {
      profiles: { outlet: {} },
      api_keys: [{ env: "SHOP_KEY", profiles: ["outlet"] }],
      auto_send: { scored_by: ["builtin"], audit_share: 1 },
    };
    const fleet = await fleetOn("postgres", { env, policy });
    const post = async (path, body, key = "every profile") =>
      (await fleet.post(path, body, { authorization: `Bearer ${key}` })).body;
    const [older, reviewer] = [
      (await post("/v1/checks", { ...GOOD, ticket_id: "T-1" })).check_id,
      await signedIn(fleet),
    ];
    await reviewer.send("POST", `/v1/labels/${older}`, { good: false });
    await fleet.settled(older);
    const newer = (await post("/v1/checks", { ...GOOD, ticket_id: "T-1", profile: "outlet" }, limited)).check_id;
    expect((await reviewer.send("DELETE", `/v1/labels/${older}`)).status).toBe(200);
    expect((await reviewer.send("GET", "/v1/labels/next")).body.waiting).toBe(2);
    for (const id of [older, newer])
      expect((await reviewer.send("GET", `/v1/reviews/${id}`)).body.result.safe_to_send).toBe(true);
  });

  test("late feedback, export, replay, evals and a certificate's sample work on records that have left", async () => {
    const policy = { auto_send: { scored_by: ["builtin"], audit_share: 0 } };
    const env = await envFor("postgres", { DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(policy) }) });
    const fleet = await fleetOn("postgres", { env });
    const ticket = (i) => ({ ...GOOD, ticket_id: `t${i}`, customer_message: `${GOOD.customer_message} Shopper ${i}.` });
    const ids = (await Promise.all(Array.from({ length: 20 }, (_, i) => fleet.check(ticket(i))))).map(
      ({ check_id }) => check_id,
    );
    const rude = (await fleet.check(RUDE)).check_id;
    const lead = await signedIn(fleet, "lena", "lead");
    await lead.act(rude, "reject");
    await fleet.settled(...ids, rude);

    await fleet.post(`/v1/checks/${ids[0]}/feedback`, { qa_decision: "block", final_text: "We open at ten." });
    await lead.send("PUT", `/v1/reviews/${rude}/false-alarms/0`);
    await fleet.settled(ids[0], rude);
    expect((await verdictOf(fleet, ids[0])).safe_to_send).toBe(false);
    expect((await lead.send("GET", "/v1/quality")).body.total).toMatchObject({
      cases: 21,
      agreement: { n: 2 },
      false_alarms: { customer_blame: 1 },
    });
    await fleet.check({ ...RUDE, ticket_id: "still open" });

    const run = async (...args) => (await runCommand(args, { env })).stdout;
    const [exported, cases, replayed] = await Promise.all([
      run("export"),
      run("export", "--format", "cases"),
      run("replay", "--json"),
    ]);
    expect(exported.trim().split("\n")).toHaveLength(22);
    expect(exported).toContain("We open at ten.");
    expect(JSON.parse(replayed)).toMatchObject({ checks: 22, skipped: 0 });
    expect((await runCommand(["eval", "-", "--json"], { env, input: cases })).lines).toMatchObject([{ cases: 2 }]);
    expect(await runCommand(["certify", "--max-false-allow", "0.2", "--sample", "15"], { env })).toMatchObject({
      stdout: expect.stringContaining("drafts wait"),
      stderr: "",
    });
    const { waiting, item } = (await lead.send("GET", "/v1/labels/next")).body;
    expect([waiting >= 15, item.request.draft_reply]).toEqual([true, expect.stringContaining(GOOD.draft_reply)]);

    const { DATABASE_URL: _, ...without } = env;
    expect(await runCommand(["export"], { env: without })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("Set DATABASE_URL"),
    });
  });

  test("a record stays while it is open, waits for a label or a delivery, or a gateway could not read it", async () => {
    const receiver = await startReceiver((_, response) => response.writeHead(410).end());
    const env = await envFor("postgres", receiver.env);
    const profiles = { audited: { auto_send: { audit_share: 1 } } };
    const fleet = await fleetOn("postgres", { env, policy: { profiles } });
    const [open, audited, undelivered, closed] = (
      await Promise.all(
        [RUDE, { ...GOOD, profile: "audited" }, { ...GOOD, callback_url: receiver.url }, GOOD].map(fleet.check),
      )
    ).map(({ check_id }) => check_id);
    await fleet.settled(closed);
    await sleep(1200);
    for (const id of [open, audited, undelivered]) expect(await keysWith(env, id)).toContain("record");

    const { DATABASE_URL: _, ...without } = env;
    const gateway = await runRoles(without, { roles: ["gateway"] });
    await expect.poll(async () => (await fleet.store.heartbeats.members()).length).toBe(2);
    const reviewer = await signedIn(fleet);
    await Promise.all([
      reviewer.act(open, "reject"),
      reviewer.send("POST", `/v1/labels/${audited}`, { good: true }),
      fleet.store.outbox.drop(),
    ]);
    await fleet.settled();
    expect((await runCommand(["doctor"], { env })).stdout).toMatch(
      /warn +archiver +A gateway runs without DATABASE_URL/,
    );
    expect((await verdictOf(gateway, open)).review.outcome).toBe("rejected");
    await gateway.stop();
    await fleet.settled(open, audited, undelivered);
  });

  test("what a process of the first release changes meanwhile is carried over once it has left", async () => {
    const fleet = await fleetOn("postgres");
    await fleet.settled();
    const [redis, prefix] = [openRedis(), `{${fleet.env.DRAFTGATE_PREFIX}}`];
    const old = JSON.stringify({ id: "old", host: "old", roles: ["router"], policy_version: "1", model: "builtin" });
    await redis.zadd(`${prefix}:heartbeats`, Date.now(), old);
    await expect.poll(async () => (await fleet.store.archive.state()).isCarryingOver, { timeout: 10_000 }).toBe(true);
    const { check_id } = await fleet.check(GOOD);
    await sleep(1200);
    expect((await fleet.list()).items).toEqual([]);
    await redis.hset(`${prefix}:audit:${check_id}`, "csat", "3");
    await redis.zrem(`${prefix}:heartbeats`, old);
    await fleet.settled(check_id);
    expect((await fleet.list()).items).toMatchObject([{ csat: 3 }]);
  });

  test("while the database is down, checks and reviews go on, nothing leaves Redis, and the lag shows", async () => {
    const fleet = await fleetOn("postgres");
    const gone = (await fleet.check({ ...GOOD, ticket_id: "gone" })).check_id;
    await fleet.settled(gone);
    await (await server()).kill();
    try {
      const late = await fleetOn("postgres", { env: fleet.env, roles: CHECKING_ROLES });
      const { check_id } = await late.check(RUDE);
      expect((await (await signedIn(late)).act(check_id, "approve")).body.safe_to_send).toBe(true);
      for (const path of ["/v1/checks", `/v1/checks/${gone}`])
        expect(await fleet.get(path)).toMatchObject({ status: 503, body: { code: "history_unavailable" } });
      expect((await fleet.call("/v1/tickets/gone", { method: "DELETE" })).status).toBe(503);
      expect(await runCommand(["doctor"], { env: fleet.env })).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/fail +history .*Start PostgreSQL/),
      });
      expect(await metric(fleet, "draftgate_archive_waiting")).toBe(1);
      expect(await metric(fleet, "draftgate_archive_lag_seconds")).toBeGreaterThan(0);
      expect([(await fleet.get("/readyz")).status, await keysWith(fleet.env, check_id)]).toEqual([
        200,
        expect.arrayContaining(["record"]),
      ]);
    } finally {
      await (await server()).start();
    }
    await fleet.settled();
    expect((await fleet.list()).items).toMatchObject([{ review_outcome: "approved" }]);
  });
});
