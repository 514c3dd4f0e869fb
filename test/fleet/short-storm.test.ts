import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { accountFor } from "../../workers/console/logins.ts";
import { fill, loneRedis } from "../faults/redis.ts";
import { expectNothingLost, expectSafety, expectWholeHistory, storm, stormDatabase } from "../faults/storm.ts";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, metric, runRoles } from "../support/fleet.ts";
import { startProvider } from "../support/provider.ts";
import { PASSWORD } from "../support/review.ts";

const submit = (fleet, i, more) =>
  fleet.post("/v1/checks?wait=0", { ...GOOD, customer_message: `Number ${i}. ${GOOD.customer_message}`, ...more });

test("with workers, the gateway, the archiver, Redis and the database killed, no check is lost, doubled or sent by failure", {
  timeout: 180_000,
}, async () => {
  const [redis, database] = await Promise.all([loneRedis(), stormDatabase()]);
  const deadline_ms = 60_000;
  const result = await storm({
    ...{ seed: "short", checks: 240, phases: 2, deadline_ms, storeEnv: { ...redis.env, ...database.env } },
    layout: [["gateway"], ROLES.filter((role) => role !== "gateway")],
    async mayhem({ workers, during }) {
      await during(() => Promise.all(workers.map((worker) => worker.restart("SIGKILL"))));
      await during(() => Promise.all([redis, database].map((store) => store.kill().then(store.start))));
    },
  });
  expectSafety(result);
  expectNothingLost(result, deadline_ms);
  if (database.env.DATABASE_URL) await expectWholeHistory(result);
});

test("a full Redis refuses new checks, and still gives the accepted ones a verdict", async () => {
  const redis = await loneRedis();
  const env = { ...redis.env, PORT: "0", DRAFTGATE_DEADLINE_MS: "1000" };
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const { check_id } = (await submit(gateway, 1)).body;
  const free = await fill(redis);
  expect(await submit(gateway, 2)).toMatchObject({ status: 503, body: { code: "redis_full" } });
  const fleet = await runRoles({ ...env, DRAFTGATE_DEADLINE_MS: "30000" });
  expect((await gateway.get(`/v1/checks/${check_id}`)).body).toMatchObject({ decision: "review" });
  await free();
  expect((await fleet.check(GOOD)).decision).toBe("send");
});

test("a lead can sign in and stop auto-send while Redis is full", async () => {
  const redis = await loneRedis();
  const gateway = await runRoles({ ...redis.env, PORT: "0" }, { roles: ["gateway"] });
  await gateway.store.users.put(await accountFor({ name: "lead", role: "lead" }, PASSWORD));
  await fill(redis);
  const { token } = (await gateway.post("/v1/sessions", { name: "lead", password: PASSWORD })).body;
  const headers = { authorization: `Bearer ${token}` };
  await fetch(`${gateway.url}/v1/auto-send`, { method: "PUT", headers, body: '{"enabled": false}' });
  expect((await gateway.store.controls.read()).stop).toMatchObject({ by: "lead" });
  expect((await submit(gateway, 1)).body.code).toBe("redis_full");
});

test("a full backlog refuses bulk checks first, then live ones, and never a repeat", async () => {
  const env = fleetEnv({ DRAFTGATE_MAX_BACKLOG: "10" });
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const statuses = [];
  for (let i = 0; i < 12; i++) statuses.push((await submit(gateway, i, { priority: i < 10 ? "bulk" : "live" })).status);
  expect(statuses).toEqual([...Array(9).fill(202), 503, 202, 503]);
  const refused = await submit(gateway, 12);
  expect([refused.body.code, refused.headers.get("retry-after")]).toEqual(["backlog_full", "5"]);
  expect((await submit(gateway, 10, { priority: "live" })).status).toBe(202);
  await runRoles(env);
  await expect.poll(async () => (await submit(gateway, 12)).status, { timeout: 30_000 }).not.toBe(503);
});

test("a live check goes ahead of the bulk ones that wait", async () => {
  const provider = await startProvider();
  const env = fleetEnv({ ...provider.env, DRAFTGATE_MODEL_CONCURRENCY: "1" });
  const fleet = await runRoles(env, { roles: ROLES.filter((role) => role !== "scorer") });
  const waiting = (state) =>
    expect.poll(() => metric(fleet, "draftgate_queue_depth", `queue="scorer",state="${state}"`), { timeout: 30_000 });
  for (let i = 0; i < 5; i++) await submit(fleet, i, { priority: "bulk" });
  await waiting("bulk").toBe(5);
  await submit(fleet, 99);
  await waiting("waiting").toBe(1);
  await Promise.all([provider.nextRequest(), runRoles(env, { roles: ["scorer"] })]);
  expect(provider.calls[0].text).toContain("Number 99.");
});
