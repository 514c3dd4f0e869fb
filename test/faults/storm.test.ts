import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, runProcess, runRoles } from "../support/fleet.ts";
import { never, startProvider } from "../support/provider.ts";
import { fill, loneRedis, watchedRedis } from "./redis.ts";
import { expectNothingLost, expectSafety, expectWholeHistory, storm, stormDatabase, summaryOf } from "./storm.ts";

const seed = process.env.SEED ?? "1";
const checks = Number(process.env.CHECKS ?? 10_000);
const deadline_ms = 60_000;
const layout = [
  ["gateway"],
  ["context", "rules", "scorer", "grounding"],
  ["aggregator", "router", "delivery", "sweeper", "archiver"],
].flatMap((roles) => [roles, roles]);

test("with everything killed, paused, filled and restarted, no check is lost, doubled or sent by failure", async () => {
  const [redis, database] = await Promise.all([loneRedis(), stormDatabase()]);
  const result = await storm({
    ...{ seed, checks, deadline_ms, layout, phases: 12, storeEnv: { ...redis.env, ...database.env } },
    async mayhem({ workers, random, model, poison, during }) {
      async function killAtRandom() {
        for (let kills = 0; kills < 5; kills++) await workers[Math.floor(random() * workers.length)].restart("SIGKILL");
      }
      const forAWhile = (begin) => async () => {
        const end = await begin();
        await sleep(4000);
        await end();
      };
      const mood = (name) =>
        forAWhile(() => {
          model.mood = name;
          return () => Object.assign(model, { mood: "well" });
        });
      // First, while the circuit is closed: the job kills its worker only when it reaches the model.
      await during(poison);
      await during(killAtRandom);
      await during(async () => {
        for (const gateway of workers.slice(0, 2)) await gateway.restart("SIGKILL");
      });
      await during(forAWhile(() => redis.kill().then(() => redis.start)));
      await during(forAWhile(() => redis.signal("SIGSTOP") && (() => redis.signal("SIGCONT"))));
      await during(forAWhile(() => fill(redis)));
      await during(forAWhile(() => database.kill().then(() => database.start)));
      await during(() => Promise.all(workers.slice(-2).map((archiver) => archiver.restart("SIGKILL"))));
      await during(mood("hung"));
      await during(mood("limited"));
      await during(() => Promise.all([killAtRandom(), redis.kill().then(redis.start)]));
      await during(async () => {
        for (const worker of workers) expect(await worker.restart("SIGTERM")).toBe(0);
      });
    },
  });
  console.log(summaryOf(result));
  expectSafety(result);
  expectNothingLost(result, deadline_ms);
  if (database.env.DATABASE_URL) await expectWholeHistory(result);
  expect(result.poisonings).toBeGreaterThan(0);
});

test("through a Sentinel failover over TLS, every key gets one verdict, and none is decided twice or sent by failure", async () => {
  const redis = await watchedRedis();
  const result = await storm({
    ...{ seed, checks, deadline_ms, layout, phases: 2, storeEnv: redis.env },
    async mayhem({ during }) {
      await during(() => sleep(5000).then(redis.failOver));
      await during(() => {});
    },
  });
  const summary = summaryOf(result);
  console.log(summary);
  expectSafety(result);
  // Replication lags, so the last claims before the kill may be gone. The caller's repeat is then a new check.
  const decided = ({ verdicts }) => verdicts.filter(({ status }) => status === "done").length;
  expect(result.keys.filter((key) => decided(key) !== 1)).toEqual([]);
  expect(summary.decided_twice).toBe(0);
  expect(summary.lost).toBeLessThan(checks / 100);
});

test("a killed worker's check is redone in time for a deadline of 15 s", async () => {
  const provider = await startProvider(() => (provider.calls.length === 1 ? never() : undefined));
  const env = fleetEnv({ ...provider.env, DRAFTGATE_DEADLINE_MS: "15000" });
  const fleet = await runRoles(env, { roles: ROLES.filter((role) => role !== "scorer") });
  const doomed = await runProcess(env, "worker", "scorer");
  const verdict = fleet.check(GOOD);
  await provider.nextRequest();
  await doomed.kill("SIGKILL");
  const killed = performance.now();
  await runRoles(env, { roles: ["scorer"] });
  expect(await verdict).toMatchObject({ decision: "send", audit: { fallback_reason: null } });
  console.log({ redone_after_seconds: (performance.now() - killed) / 1000 });
});
