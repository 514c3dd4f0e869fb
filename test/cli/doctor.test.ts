import { randomBytes } from "node:crypto";
import { describe, expect, inject, test } from "vitest";
import { freePort } from "../../scripts/find-redis.ts";
import { CHECKING_ROLES, ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "../support/fleet.ts";
import { ownRedis } from "../support/own-redis.ts";
import { startProvider } from "../support/provider.ts";
import { redisProxy, sendJson, serve } from "../support/servers.ts";

async function doctor(env, ...more) {
  const { status, lines, stdout, stderr } = await runCommand(["doctor", "--json", ...more], { env });
  const found = Object.fromEntries(lines.map(({ subject, status, detail }) => [subject, `${status}: ${detail}`]));
  return { status, found, output: stdout + stderr };
}

describe.skipIf(!inject("redisServerEnv"))("on a Redis of its own", () => {
  test("a whole fleet on the shipped settings has no fault and no warning", async () => {
    const { env, password } = await ownRedis();
    await runRoles(env);
    const { status, stdout, stderr } = await runCommand(["doctor"], { env });
    expect(stderr).toBe("state subject     finding\n");
    expect(stdout).toContain("Faults: 0. Warnings: 0.");
    for (const role of CHECKING_ROLES) expect(stdout).toMatch(new RegExp(`^ok +${role} +1 live`, "m"));
    expect(stdout).not.toContain(password);
    expect(status).toBe(0);
  });

  test("each setting that can lose a check is named with its cure", async () => {
    const { env, client } = await ownRedis("--maxmemory-policy", "allkeys-lru", "--appendfsync", "everysec");
    await client.config("SET", "maxmemory", 0);
    expect((await doctor(env)).found).toMatchObject({
      eviction: expect.stringMatching(/^fail.*noeviction/),
      durability: expect.stringMatching(/^warn.*appendfsync always/),
      memory: expect.stringMatching(/^warn.*Set maxmemory/),
    });
    await client.config("SET", "appendonly", "no");
    expect((await doctor(env)).found.durability).toMatch(/^warn.*appendonly yes/);
  });

  test("a full Redis is a fault, and workers that start on it are still seen", async () => {
    const { env, client } = await ownRedis();
    await client.config("SET", "maxmemory", "100kb");
    await runRoles(env);
    expect(await doctor(env)).toMatchObject({
      status: 1,
      found: { memory: expect.stringMatching(/^fail/), scorer: "ok: 1 live." },
    });
  });

  test("a Redis that refuses CONFIG, as managed ones do, gives a warning and no fault", async () => {
    const { env, client } = await ownRedis();
    await client.acl("SETUSER", "default", "-config");
    await runRoles(env);
    expect(await doctor(env)).toMatchObject({
      status: 0,
      found: { eviction: "ok: noeviction.", durability: expect.stringMatching(/^warn: Redis does not tell/) },
    });
  });

  test("a replica is a fault", async () => {
    const { env } = await ownRedis("--replicaof", "127.0.0.1", `${await freePort()}`);
    expect((await doctor(env)).found.redis).toMatch(/^fail: This is a replica/);
  });

  test("a wrong password is told from a Redis that is down, and is not printed", async () => {
    const { url, password, stop } = await ownRedis();
    const wrong = randomBytes(12).toString("hex");
    const refused = await doctor({ REDIS_URL: url.replace(password, wrong) });
    expect(refused).toMatchObject({ status: 1, found: { redis: expect.stringContaining("WRONGPASS") } });
    expect(refused.output).not.toContain(wrong);
    await stop();
    expect((await doctor({ REDIS_URL: url })).found.redis).toMatch(/ECONNREFUSED.*Start Redis/);
  });
});

test("a silent Redis is a fault, and the model is still examined", async () => {
  const proxy = await redisProxy(inject("redisUrl"));
  proxy.set("silent");
  expect(await doctor({ REDIS_URL: proxy.url })).toMatchObject({
    status: 1,
    found: { redis: expect.stringMatching(/^fail/), model: expect.stringMatching(/^ok/) },
  });
});

test("it names a role with no worker, the jobs that wait for it, and workers with another policy", async () => {
  const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "400" });
  const roles = ROLES.filter((role) => role !== "context");
  await (await runRoles(env, { roles, policy: { goodwill_limit: 5 } })).check(GOOD);
  expect(await doctor(env)).toMatchObject({
    status: 1,
    found: {
      context: "fail: No live worker. Start one: draftgate worker context",
      rules: "ok: 1 live.",
      backlog: expect.stringMatching(/^warn.* in context/),
      settings: expect.stringMatching(/^warn: Another policy/),
    },
  });
});

test("a full backlog is a fault", async () => {
  const env = fleetEnv({ DRAFTGATE_MAX_BACKLOG: "1" });
  await (await runRoles(env, { roles: ["gateway"] })).post("/v1/checks?wait=0", GOOD);
  expect((await doctor(env, "--skip-model")).found.backlog).toMatch(/^fail.*DRAFTGATE_MAX_BACKLOG/);
});

test.each([
  ["a bad policy", () => ({ DRAFTGATE_CONFIG: folderWith({ "policy.yaml": "wieghts: {}" }) }), "wieghts"],
  ["a model with no key", () => ({ DRAFTGATE_MODEL: "gpt-4o-mini" }), "OPENAI_API_KEY"],
  ["an open gateway with no key", () => ({ HOST: "0.0.0.0" }), "DRAFTGATE_API_KEYS"],
])("%s gives status 2", async (_, more, named) => {
  expect(await doctor(fleetEnv(more()), "--skip-model")).toMatchObject({
    status: 2,
    found: { config: expect.stringContaining(named) },
  });
});

test("with a ticket's id, it asks the context endpoints", async () => {
  const crm = await serve(({ url }, response) => sendJson(response, { plan: "pro" }, url === "/7" ? 200 : 404));
  const said = async (path, ...more) => {
    const endpoints = [{ name: "crm", url: `${crm.url}/{ticket_id}`, required: true, fields: { plan: path } }];
    const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": JSON.stringify({ context: { endpoints } }) });
    return (await doctor(fleetEnv({ DRAFTGATE_CONFIG }), ...more)).found.context_api;
  };
  expect(
    await Promise.all([
      said("plan"),
      said("plan", "--ticket", "7"),
      said("data.plan", "--ticket", "7"),
      said("plan", "--ticket", "8"),
    ]),
  ).toEqual(
    [/^warn.*--ticket/, /^ok/, /^warn.*nothing at data\.plan/, /^fail.*answered 404/].map((line) =>
      expect.stringMatching(line),
    ),
  );
});

test("it tries the model on pairs of replies, and warns of one that approves everything", async () => {
  const provider = await startProvider();
  expect((await doctor(fleetEnv(provider.env))).found.judgement).toMatch(
    /^warn.*passed 12 of 12 good replies.*It missed: a dropped condition/,
  );
});

test("it names a receiver that fails, before its deliveries are given up", async () => {
  const receiver = await serve((_, response) => response.writeHead(404).end());
  const env = fleetEnv({ DRAFTGATE_CALLBACK_ORIGINS: receiver.url });
  await (await runRoles(env)).check({ ...GOOD, callback_url: receiver.url });
  await expect.poll(async () => (await doctor(env)).found.outbox, { timeout: 30_000 }).toMatch(/^warn.*answered 404/);
});

test("it names a spending cap that is used up, and a stopped auto-send", async () => {
  const provider = await startProvider();
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": "models: { daily_cap_usd: 0.000001 }" });
  const env = fleetEnv({ ...provider.env, DRAFTGATE_CONFIG });
  const fleet = await runRoles(env);
  expect((await doctor(env)).found).toMatchObject({
    spend: expect.stringMatching(/^ok/),
    "auto-send": expect.stringMatching(/^ok/),
  });
  await fleet.check(GOOD);
  await fleet.store.controls.setStop({ by: "anna", at: new Date().toISOString(), reason: null });
  expect(await doctor(env)).toMatchObject({
    status: 1,
    found: { spend: expect.stringMatching(/^fail.*daily_cap_usd/), "auto-send": expect.stringMatching(/^warn: anna/) },
  });
});

describe("the model", () => {
  test("a fallback that answers does not hide a primary that refuses the key", async () => {
    const provider = await startProvider(({ model }, response) =>
      model === "gpt-4o-mini" ? void sendJson(response, {}, 401) : undefined,
    );
    expect((await doctor(fleetEnv({ ...provider.env, DRAFTGATE_FALLBACK_MODEL: "gpt-4o" }))).found).toMatchObject({
      model: expect.stringMatching(/^fail.*unauthorized.*OPENAI_API_KEY/),
      fallback: expect.stringMatching(/^ok: gpt-4o answered/),
    });
  });

  test("a fallback on another host never gets the primary's key", async () => {
    const [primary, other] = [await startProvider(), await startProvider(() => "Sure!")];
    const key = randomBytes(12).toString("hex");
    const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": `models: { fallback: { base_url: "${other.url}/v1" } }` });
    const { found, output } = await doctor(
      fleetEnv({ ...primary.env, DRAFTGATE_CONFIG, OPENAI_API_KEY: key, DRAFTGATE_FALLBACK_MODEL: "gpt-4o" }),
    );
    expect(found.fallback).toMatch(/^fail.*invalid_output.*models\.fallback\.output_mode/);
    expect(primary.calls[0].headers.authorization).toContain(key);
    expect(JSON.stringify(other.calls) + output).not.toContain(key);
  });

  test.each([
    [
      400,
      "Unknown argument: max_completion_tokens",
      /said: "400 Unknown argument: max_completion_tokens".*max_tokens_field/,
    ],
    [404, "No such path", /No such path.*ends in \/v1/],
    [400, "The key made-up-key is not for this model", /The server answered 400\. Check/],
  ])("a server's %i with %j is passed on, unless it holds the key", async (status, message, expected) => {
    const provider = await startProvider((_, response) => void sendJson(response, { error: { message } }, status));
    expect((await doctor(fleetEnv({ ...provider.env, OPENAI_API_KEY: "made-up-key" }))).found.model).toMatch(expected);
  });

  test("one with no known price gives a warning, and --skip-model sends it nothing", async () => {
    const provider = await startProvider();
    const env = fleetEnv({ ...provider.env, DRAFTGATE_MODEL: "our-own" });
    await doctor(env, "--skip-model");
    expect(provider.calls).toEqual([]);
    expect((await doctor(env)).found.model).toMatch(/^warn.*models\.primary\.price/);
  });
});
