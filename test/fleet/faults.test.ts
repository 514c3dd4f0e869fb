import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { ROLES, STAGES } from "../../shared/domain/topology.ts";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { dump, fleetEnv, folderWith, metric, openRedis, runCommand, runProcess, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { never, startProvider } from "../support/provider.ts";
import { redisProxy, sendJson } from "../support/servers.ts";

const allBut = (...absent) => ROLES.filter((role) => !absent.includes(role));
const AUTO_SEND = { auto_send: { scored_by: ["builtin"] } };
const submit = async (fleet, request) => (await fleet.post("/v1/checks?wait=0", request)).body.check_id;

describe("with a stage that has no worker", () => {
  test.each(STAGES)("no %s: the sweeper gives review at the deadline, and stores no secret", async (stage) => {
    const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "800" });
    const fleet = await runRoles(env, { roles: allBut(stage), policy: AUTO_SEND });
    const key = madeUp("slack");
    const verdict = await fleet.check({ ...GOOD, metadata: { key } });
    expect(verdict).toMatchObject({
      status: "done",
      decision: "review",
      safe_to_send: false,
      route: { reason: expect.stringContaining("deadline") },
    });
    expect(JSON.stringify([verdict, await dump(env)])).not.toContain(key);
    expect(await metric(fleet, "draftgate_checks_total")).toBe(1);
  });

  test("what was already found still blocks or escalates", async () => {
    const fleet = await runRoles(fleetEnv({ DRAFTGATE_DEADLINE_MS: "2500" }), { roles: allBut("scorer") });
    const verdicts = await Promise.all(
      [REFUND_PROMISE, { ...GOOD, customer_message: "You will hear from my lawyer." }].map(fleet.check),
    );
    expect(verdicts.map(({ decision }) => decision)).toEqual(["block", "escalate"]);
  });

  test("a worker that comes late changes nothing, and the same request is checked afresh", async () => {
    const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "800" });
    const fleet = await runRoles(env, { roles: allBut("rules") });
    const first = await fleet.check(GOOD);
    const whole = await runRoles({ ...env, DRAFTGATE_DEADLINE_MS: "30000" });
    expect(await whole.check(GOOD)).toMatchObject({ decision: "send", replayed: false });
    expect((await fleet.get(`/v1/checks/${first.check_id}`)).body).toEqual(first);
  });

  test("no validator: the validation goes to a person", async () => {
    const fleet = await runRoles(fleetEnv({ DRAFTGATE_DEADLINE_MS: "500" }), { roles: allBut("validator") });
    expect((await fleet.post("/v1/validations", triage(TRIAGE))).body).toMatchObject({
      decision: "human_review",
      safe_to_act: false,
      value: null,
      audit: { fallback_reason: "deadline" },
    });
  });
});

test("a worker killed mid-check: another finishes it once, and goes on counting its requests", async () => {
  let isFirst = true;
  const provider = await startProvider((_, response) => (isFirst ? never() : sendJson(response, {}, 500)));
  const env = fleetEnv({ ...provider.env, DRAFTGATE_FALLBACK_MODEL: "gpt-4o" });
  const fleet = await runRoles(env, { roles: allBut("scorer") });
  const doomed = await runProcess(env, "worker", "scorer");
  const [id] = await Promise.all([submit(fleet, GOOD), provider.nextRequest()]);
  await doomed.kill("SIGKILL");
  isFirst = false;
  await runRoles(env, { roles: ["scorer"] });

  const { body } = await fleet.get(`/v1/checks/${id}?wait=50`);
  expect(body).toMatchObject({ decision: "review", audit: { fallback_reason: "provider_error", model_requests: 3 } });
  expect(provider.calls).toHaveLength(4);
  expect(await metric(fleet, "draftgate_checks_total")).toBe(1);
});

test("a job that keeps killing its worker ends as a crashed stage", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const id = await submit(gateway, GOOD);
  await openRedis().hset(`{${env.DRAFTGATE_PREFIX}}:record:${id}`, "starts:grounding", 4);
  await runRoles(env);
  expect((await gateway.get(`/v1/checks/${id}`)).body).toMatchObject({
    decision: "review",
    audit: { failed_stages: { grounding: "crashed" } },
  });
});

test("a lost job is added again by the sweeper", async () => {
  const env = fleetEnv();
  const gateway = await runRoles(env, { roles: ["gateway"] });
  const id = await submit(gateway, GOOD);
  await expect.poll(() => metric(gateway, "draftgate_queue_depth", 'queue="context",state="waiting"')).toBe(1);
  await openRedis().del(`{${env.DRAFTGATE_PREFIX}}:context:wait`, `{${env.DRAFTGATE_PREFIX}}:context:${id}`);
  await runRoles(env);
  expect((await gateway.get(`/v1/checks/${id}`)).body.decision).toBe("send");
});

test("on SIGTERM a worker ends its job before it exits", async () => {
  let answer = () => {};
  const provider = await startProvider(() => new Promise((resolve) => (answer = resolve)));
  const env = fleetEnv(provider.env);
  const fleet = await runRoles(env, { roles: allBut("scorer") });
  const scorer = await runProcess(env, "worker", "scorer");
  const [id] = await Promise.all([submit(fleet, GOOD), provider.nextRequest()]);
  const exit = scorer.kill("SIGTERM");
  await expect.poll(() => scorer.log.join()).toContain("stopping");
  answer();
  expect(await exit).toBe(0);
  expect((await fleet.get(`/v1/checks/${id}`)).body).toMatchObject({ decision: "send", safe_to_send: true });
});

test("a model that hangs past the deadline gives review, with the reason", async () => {
  const provider = await startProvider(never);
  const fleet = await runRoles(fleetEnv({ ...provider.env, DRAFTGATE_DEADLINE_MS: "1500" }));
  expect(await fleet.check(GOOD)).toMatchObject({ decision: "review", audit: { fallback_reason: "deadline" } });
  expect(await metric(fleet, "draftgate_fallback_usage_total", '"deadline"')).toBe(1);
});

test("a Retry-After that one replica was given holds for the others", async () => {
  const provider = await startProvider((_, response) =>
    sendJson(response, { error: { message: "slow down" } }, 429, { "retry-after": "600" }),
  );
  const env = fleetEnv(provider.env);
  const gateway = await runRoles(env, { roles: allBut("scorer") });
  const first = await runProcess(env, "worker", "scorer");
  await gateway.check(GOOD);
  await first.kill("SIGTERM");
  await runRoles(env, { roles: ["scorer"] });
  expect((await gateway.check(GOOD)).audit.fallback_reason).toBe("rate_limited");
  expect(provider.calls).toHaveLength(1);
});

test.each(["down", "silent"])("with Redis %s intake answers 503, and recovers with no restart", async (state) => {
  const proxy = await redisProxy(inject("redisUrl"));
  const fleet = await runProcess({ ...fleetEnv(), REDIS_URL: proxy.url }, "up");
  proxy.set(state);
  const refused = await fleet.post("/v1/checks", GOOD);
  expect([refused.status, refused.body.code, refused.headers.get("retry-after")]).toEqual([
    503,
    "redis_unavailable",
    "1",
  ]);
  expect(
    await Promise.all(["/healthz", "/readyz", "/metrics"].map(async (path) => (await fleet.get(path)).status)),
  ).toEqual([200, 503, 200]);
  proxy.set("up");
  await expect.poll(async () => (await fleet.get("/readyz")).status, { timeout: 20_000 }).toBe(200);
  expect((await fleet.check(GOOD)).decision).toBe("send");
});

test("a fleet that starts before Redis waits for it, and can be stopped without it", async () => {
  const proxy = await redisProxy(inject("redisUrl"));
  proxy.set("down");
  const fleet = await runProcess({ ...fleetEnv(), REDIS_URL: proxy.url }, "up");
  expect((await fleet.post("/v1/checks", GOOD)).status).toBe(503);
  proxy.set("up");
  await expect.poll(async () => (await fleet.get("/readyz")).status, { timeout: 20_000 }).toBe(200);
  expect((await fleet.check(GOOD)).decision).toBe("send");
  proxy.set("down");
  expect(await fleet.kill("SIGTERM")).toBe(0);
});

test("a worker that is stopping does not wait for a Redis that goes away meanwhile", async () => {
  const [proxy, provider] = [await redisProxy(inject("redisUrl")), await startProvider(never)];
  const env = fleetEnv({ ...provider.env, DRAFTGATE_DEADLINE_MS: "600000" });
  const gateway = await runRoles(env, { roles: allBut("scorer") });
  const scorer = await runProcess({ ...env, REDIS_URL: proxy.url }, "worker", "scorer");
  await Promise.all([provider.nextRequest(), gateway.post("/v1/checks?wait=0", GOOD)]);
  const exit = scorer.kill("SIGTERM");
  await expect.poll(() => scorer.log.join()).toContain("stopping");
  proxy.set("down");
  expect(await exit).toBe(0);
});

test("`up` with no REDIS_URL keeps its data across a restart, or says how to get Redis", async () => {
  const env = { PORT: "0", DRAFTGATE_DATA: folderWith() };
  const missing = await runCommand(["up"], { env: { ...env, PATH: "" } });
  expect([missing.status, missing.stderr]).toEqual([2, expect.stringContaining("Install Redis")]);

  const serverEnv = inject("redisServerEnv");
  if (!serverEnv)
    return console.warn("No redis-server program was found, so `up` was not run with a Redis of its own.");
  const first = await runProcess({ ...env, ...serverEnv }, "up");
  const verdict = await first.check(GOOD);
  expect(await first.kill("SIGTERM")).toBe(0);
  expect(existsSync(join(env.DRAFTGATE_DATA, "socket-path"))).toBe(false);
  const second = await runProcess({ ...env, ...serverEnv }, "up");
  expect((await second.get(`/v1/checks/${verdict.check_id}`)).body).toEqual(verdict);
  await second.kill("SIGTERM");
});
