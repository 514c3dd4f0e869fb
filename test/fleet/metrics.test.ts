import { expect, inject, test } from "vitest";
import { GOOD, NO_NEXT_STEP, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { fleetEnv, metric, openRedis, runProcess, runRoles } from "../support/fleet.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { redisProxy, sendJson, serve } from "../support/servers.ts";

const PATIENT = { timeout: 30_000 };

const countedSeries = async (fleet) =>
  (await fleet.get("/metrics")).raw
    .split("\n")
    .filter((line) => /^draftgate_\w+_(?:total|bucket|count)\b/.test(line))
    .map((line) => line.replace(/ \S+$/, ""))
    .sort();

test("every counter's and histogram's series is there from the start, and no request adds one", async () => {
  const provider = await startProvider((call) =>
    answerWith(call, { answers: [{ id: "q1", by: [], reason: "No.", answer: "fail" }] }),
  );
  const rubric = [{ id: "our_question", question: "Does it greet the customer?", fix: "Greet them." }];
  const fleet = await runRoles(fleetEnv(provider.env), { policy: { rubric } });
  const atStart = await countedSeries(fleet);
  for (const request of [{ ...GOOD, channel: "pigeon", ticket_id: "t1" }, NO_NEXT_STEP, REFUND_PROMISE])
    await fleet.check(request);
  await fleet.post("/v1/validations", triage(TRIAGE));
  await fleet.post("/v1/checks", {});
  await fleet.get("/favicon.ico");
  expect(await countedSeries(fleet)).toEqual(atStart);
  expect(await metric(fleet, "draftgate_issues_total", '"custom"')).toBe(2);
  expect(await metric(fleet, "draftgate_issues_total", '"unsupported_refund_promise"')).toBe(1);
  expect(await metric(fleet, "draftgate_routes_total")).toBe(3);
  expect(await metric(fleet, "draftgate_refusals_total", '"400"')).toBe(1);
  expect(await metric(fleet, "draftgate_refusals_total")).toBe(1);
});

test("workers are counted by role, and one that stops is gone at once", async () => {
  const env = fleetEnv();
  const sweeper = await runRoles(env, { roles: ["sweeper", "rules"] });
  const other = await runProcess(env, "worker", "rules");
  await expect.poll(() => metric(sweeper, "draftgate_workers", '"rules"'), PATIENT).toBe(2);
  expect(await metric(sweeper, "draftgate_workers", '"gateway"')).toBe(0);
  await other.kill("SIGTERM");
  expect(await metric(sweeper, "draftgate_workers", '"rules"')).toBe(1);
});

test("a queue's age is that of its oldest job, with bulk apart from live", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const ages = { live: [5000, 0], bulk: [9000, 0] };
  for (const [priority, list] of Object.entries(ages))
    for (const age of list) {
      const request = { ...GOOD, priority, ticket_id: `${priority}${age}` };
      const job = `{${env.DRAFTGATE_PREFIX}}:context:${(await gateway.post("/v1/checks?wait=0", request)).body.check_id}`;
      const redis = openRedis();
      await expect.poll(() => redis.exists(job), PATIENT).toBe(1);
      await redis.hincrby(job, "timestamp", -age * 1000);
    }
  const thousands = async (labels) =>
    Math.floor((await metric(gateway, "draftgate_queue_oldest_job_seconds", labels)) / 1000);
  expect(await thousands('"context",state="waiting"')).toBe(5);
  expect(await thousands('"context",state="bulk"')).toBe(9);
  expect(await metric(gateway, "draftgate_queue_oldest_job_seconds", '"rules"')).toBe(0);
  expect(await metric(gateway, "draftgate_pending")).toBe(4);
});

test("with Redis down a scrape says so, and gives no figure that it cannot know", async () => {
  const proxy = await redisProxy(inject("redisUrl"));
  const gateway = await runRoles({ ...fleetEnv(), REDIS_URL: proxy.url }, { roles: ["gateway"] });
  expect(await metric(gateway, "draftgate_redis_up")).toBe(1);
  expect(await metric(gateway, "draftgate_redis_memory_bytes", '"used"')).toBeGreaterThan(0);
  proxy.set("down");
  await expect.poll(() => metric(gateway, "draftgate_redis_up"), PATIENT).toBe(0);
  for (const name of ["workers", "pending", "redis_memory_bytes", "queue_oldest_job_seconds"])
    expect(await metric(gateway, `draftgate_${name}`)).toBeUndefined();
  expect(await metric(gateway, "draftgate_checks_total")).toBe(0);
});

test("a context endpoint's failures are counted by its name", async () => {
  const crm = await serve(({ url }, response) => sendJson(response, { plan: "pro" }, url === "/1" ? 200 : 500));
  const endpoints = [{ name: "crm", url: `${crm.url}/{ticket_id}`, fields: { plan: "plan" } }];
  const fleet = await runRoles(fleetEnv(), { policy: { context: { endpoints } } });
  for (const ticket_id of ["1", "2", "3"]) await fleet.check({ ...GOOD, ticket_id });
  const count = (outcome) => metric(fleet, "draftgate_context_loads_total", `source="crm",outcome="${outcome}"`);
  expect([await count("loaded"), await count("failed")]).toEqual([1, 2]);
});
