import { appendFileSync, cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { hashOfCode } from "../../shared/policy/code-hash.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { createGate } from "../../workers/index.ts";
import { GOOD } from "../support/cases.ts";
import { dump, fleetEnv, folderWith, openRedis, runCommand, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { startProvider } from "../support/provider.ts";
import { outboxIsEmpty, RUDE, signedIn, startReceiver } from "../support/review.ts";
import { serve } from "../support/servers.ts";

const AUTO = { auto_send: { scored_by: ["builtin"] } };
const many = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));

test("while a new forbidden phrase is rolled out, no draft that the newer process takes is sent", async () => {
  const env = fleetEnv();
  const older = await runRoles(env, { policy: AUTO });
  const policy = { ...AUTO, forbidden_phrases: ["on Saturdays"] };
  const newer = await runRoles(env, { policy });
  const verdicts = await many(60, (i) => newer.check({ ...GOOD, ticket_id: `t${i}` }));
  expect(new Set(verdicts.map((v) => [v.decision, v.issues[0].code, v.audit.policy_version].join()))).toEqual(
    new Set([`review,forbidden_phrase,${loadConfig({ env, policy }).version}`]),
  );
  expect(await older.check(GOOD)).toMatchObject({ safe_to_send: true });
});

test("older workers judge a new profile, and a new destination gets every delivery", async () => {
  const receiver = await startReceiver();
  const env = fleetEnv(receiver.env);
  await runRoles(env);
  const destinations = [{ name: "crm", kind: "webhook", url: receiver.url }];
  const policy = { profiles: { outlet: AUTO }, delivery: { destinations } };
  const gateway = await runRoles(env, { policy, roles: ["gateway"] });
  const verdicts = await many(40, (i) => gateway.check({ ...GOOD, profile: "outlet", ticket_id: `t${i}` }));
  expect(verdicts.filter(({ safe_to_send }) => safe_to_send)).toHaveLength(40);
  await expect.poll(async () => (await gateway.store.outbox.failing(100)).length).toBeGreaterThan(0);
  await runRoles(env, { policy, roles: ["delivery"] });
  // Each try goes to either process, so the later ones are brought forward.
  const redis = openRedis();
  const outbox = `{${env.DRAFTGATE_PREFIX}}:outbox`;
  await expect
    .poll(
      async () => {
        for (const { id } of await gateway.store.outbox.failing(100)) await redis.zadd(outbox, "XX", 0, id);
        return new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size;
      },
      { timeout: 30_000, interval: 500 },
    )
    .toBe(40);
  await outboxIsEmpty(gateway);
  expect((await gateway.store.outbox.sizes()).dead).toBe(0);
});

test.each([
  ["its pinned policy is gone", (redis, prefix, { version }) => redis.del(`${prefix}:policy:${version}`)],
  [
    "other code made one of its outcomes",
    async (redis, prefix, _, id) => {
      const outcome = JSON.parse(await redis.hget(`${prefix}:record:${id}`, "out:context"));
      await redis.hset(
        `${prefix}:record:${id}`,
        "out:context",
        JSON.stringify({ ...outcome, stamp: { ...outcome.stamp, code: "other" } }),
      );
    },
  ],
])("a check is neither auto-sent nor replayed when %s", async (_, spoil) => {
  const [env, redis] = [fleetEnv(), openRedis()];
  const prefix = `{${env.DRAFTGATE_PREFIX}}`;
  const policy = { ...AUTO, goodwill_limit: 1 };
  const gateway = await runRoles(env, { policy, roles: ["gateway", "context"] });
  const { check_id } = (await gateway.post("/v1/checks?wait=0", GOOD)).body;
  await expect.poll(() => redis.hexists(`${prefix}:record:${check_id}`, "out:context")).toBe(1);
  await spoil(redis, prefix, loadConfig({ env, policy }), check_id);
  await runRoles(env, { policy: AUTO, roles: ROLES.filter((role) => role !== "gateway") });
  expect((await gateway.get(`/v1/checks/${check_id}`)).body).toMatchObject({ decision: "send", safe_to_send: false });
  expect(await gateway.check(GOOD)).toMatchObject({ replayed: false, safe_to_send: true });
});

test("an outcome that was made without the pinned policy holds the check, though the later stages have that policy", async () => {
  const [env, redis] = [fleetEnv(), openRedis()];
  const prefix = `{${env.DRAFTGATE_PREFIX}}`;
  const policy = { ...AUTO, goodwill_limit: 1 };
  const gateway = await runRoles(env, { policy, roles: ["gateway"] });
  const { check_id } = (await gateway.post("/v1/checks?wait=0", GOOD)).body;
  await redis.del(`${prefix}:policy:${loadConfig({ env, policy }).version}`);
  await runRoles(env, { policy: AUTO, roles: ["context"] });
  await expect.poll(() => redis.hexists(`${prefix}:record:${check_id}`, "out:context")).toBe(1);
  await runRoles(env, { policy, roles: ROLES.filter((role) => role !== "gateway") });
  expect((await gateway.get(`/v1/checks/${check_id}`)).body).toMatchObject({ decision: "send", safe_to_send: false });
});

test("a sweeper with another policy finishes an overdue check under the pinned one", async () => {
  const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "100" });
  const policy = { goodwill_limit: 1 };
  await runRoles(env, { roles: ["sweeper"] });
  const gateway = await runRoles(env, { policy, roles: ["gateway"] });
  expect((await gateway.check(GOOD)).audit.policy_version).toBe(loadConfig({ env, policy }).version);
});

test("a verdict's pipeline hash names the model's address that the scorer really used", async () => {
  const [first, second] = [await startProvider(), await startProvider()];
  const env = fleetEnv(first.env);
  const fleet = await runRoles(env, { roles: ROLES.filter((role) => role !== "scorer") });
  await runRoles({ ...env, ...second.env }, { roles: ["scorer"] });
  const hashWith = ({ env }) => loadConfig({ env }).pipelineHash(loadConfig({ env }).profile());
  expect(hashWith(first)).not.toBe(hashWith(second));
  expect((await fleet.check(GOOD)).audit.pipeline_hash).toBe(hashWith(second));
});

test("the code's hash follows what judges, and not comments, the manual's text or the place of a file", () => {
  const folder = folderWith();
  cpSync("dist", join(folder, "dist"), { recursive: true });
  const change = (name, from, to) => {
    const file = join(folder, "dist", name);
    expect(readFileSync(file, "utf8")).toContain(from);
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
    return hashOfCode(folder);
  };
  const rule = "workers/rules/catalog/sarcasm.js";
  appendFileSync(join(folder, "dist", rule), "\n// A remark.\n");
  change(rule, "Flags stock phrases", "Flags set phrases");
  renameSync(join(folder, "dist", rule), join(folder, "dist/workers/rules/mockery.js"));
  const hashes = [
    hashOfCode(),
    change("shared/domain/issue.js", 'sarcasm: ["tone", "medium"]', 'sarcasm: ["tone", "low"]'),
    change("shared/reading/languages/en/phrases.json", "rocket science", "brain surgery"),
  ];
  expect(new Set(hashes).size).toBe(3);
  change("shared/domain/issue.js", 'sarcasm: ["tone", "low"]', 'sarcasm: ["tone", "medium"]');
  expect(change("shared/reading/languages/en/phrases.json", "brain surgery", "rocket science")).toBe(hashes[0]);
});

test("a draft that was judged without its history is not auto-sent, and the reason says why", async () => {
  const crm = await serve((_, response) => response.writeHead(500).end());
  const endpoints = [{ name: "crm", url: `${crm.url}/tickets/{ticket_id}`, history: {} }];
  const gate = createGate({ env: {}, policy: { ...AUTO, context: { endpoints } } });
  expect(await gate.check({ ...GOOD, ticket_id: "1" })).toMatchObject({
    decision: "send",
    safe_to_send: false,
    route: { reason: expect.stringContaining('could not be loaded from "crm"') },
  });
});

test("below_critical quiets contacts and still blocks a card, and doctor warns of the plain form", async () => {
  const decisions = (pii_leak) => {
    const gate = createGate({ env: {}, policy: { severities: { pii_leak, unsupported_claim: "off" } } });
    const drafts = ["Write to jane.roe@mail.test about it.", `Your card is ${madeUp("visa")}.`];
    return Promise.all(drafts.map(async (draft_reply) => (await gate.check({ ...GOOD, draft_reply })).decision));
  };
  expect(await decisions("medium")).toEqual(["edit", "edit"]);
  expect(await decisions({ below_critical: "medium" })).toEqual(["edit", "block"]);
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": "severities: { pii_leak: medium }" });
  const { stdout } = await runCommand(["doctor"], { env: fleetEnv({ DRAFTGATE_CONFIG }) });
  expect(stdout.replace(/\s+/g, " ")).toContain("pii_leak: { below_critical: medium }");
});

test("a record of a later format is refused, and left whole", async () => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const anna = await signedIn(fleet);
  const { check_id } = await fleet.check({ ...RUDE, ticket_id: "1" });
  for (const kind of ["record", "audit"])
    await openRedis().hset(`{${env.DRAFTGATE_PREFIX}}:${kind}:${check_id}`, "format", 99);
  const stored = async () =>
    (await dump(env))
      .filter(({ key }) => key.endsWith(check_id))
      .map(({ text }) => text)
      .sort();
  const before = await stored();
  for (const { status, body } of [
    await fleet.get(`/v1/checks/${check_id}`),
    await fleet.post(`/v1/checks/${check_id}/feedback`, { qa_decision: "send" }),
    await anna.act(check_id, "approve"),
  ])
    expect([status, body.code, body.detail]).toEqual([409, "later_format", expect.stringContaining("format 99")]);
  await fleet.check({ ...GOOD, ticket_id: "1" });
  expect(await stored()).toEqual(before);
});
