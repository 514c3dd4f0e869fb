import { expect, test } from "vitest";
import { createGate, defineRule } from "../../workers/index.ts";
import { AWKWARD } from "../support/awkward.ts";
import { GOOD } from "../support/cases.ts";
import { dump, fleetEnv, folderWith, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { startProvider } from "../support/provider.ts";

const size = (value) => JSON.stringify(value).length;

test("each kind of large request gets a whole verdict, and what is stored is no larger than it was", async () => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const requests = Object.values(AWKWARD).map((make) => make(0.2));
  for (const request of requests) {
    const verdict = await fleet.check(request);
    expect(verdict.audit.failed_stages).toEqual({});
    expect(size(verdict)).toBeLessThan(300_000);
  }
  expect(size(await dump(env))).toBeLessThan(2 * size(requests));
}, 120_000);

test("a thread gives the verdict that the event loop gives, with a model too", async () => {
  const { env } = await startProvider();
  const request = AWKWARD["400 claims over a context of 200 KB"](0.3);
  // A rule of one's own keeps all the work in place.
  const idle = defineRule({ code: "idle", severity: "low", why: "", message: "", fix: "", find: () => [] });
  const [{ check_id: _a, audit: _b, ...inPlace }, inThread] = [
    await createGate({ env, rules: [idle] }).check(request),
    await createGate({ env }).check(request),
  ];
  expect(inThread).toMatchObject({ ...inPlace, audit: { model_requests: 1, failed_stages: {} } });
});

test("a quote that is cut shows no part of a card", async () => {
  const card = madeUp("mastercard").replace(/\D/g, "");
  const notes = `${"x".repeat(975)}, ${card}, ${"y".repeat(100)}`;
  const request = { ...GOOD, draft_reply: "Your plan costs $40.", customer_context: { notes, plan_price: 40 } };
  const [{ quote }] = (await createGate({ env: {} }).check(request)).grounding.claims;
  expect(quote).toMatch(/^notes: x+, █+…$/);
});

test("work that would never end costs one validation its result, while checks go on", async () => {
  const schema = { type: "object", properties: { code: { type: "string", pattern: "^(?=a)(a+)+$" } } };
  const contract = JSON.stringify({ name: "slow", version: "1", schema, fallback_message: "One moment." });
  const fleet = await runRoles(fleetEnv({ DRAFTGATE_CONFIG: folderWith({ "contracts/slow.json": contract }) }));
  const submit = async (code, wait) =>
    (await fleet.post(`/v1/validations?wait=${wait}`, { contract: "slow", output: { code } })).body;
  const { validation_id } = await submit(`${"a".repeat(60)}!`, 0);
  expect(await fleet.check(GOOD)).toMatchObject({ decision: "send" });
  expect(await submit("aaa", 30)).toMatchObject({ decision: "auto_action" });
  expect((await fleet.get(`/v1/validations/${validation_id}?wait=0`)).status).toBe(202);
  expect((await fleet.get(`/v1/validations/${validation_id}`)).body).toMatchObject({
    decision: "human_review",
    audit: { fallback_reason: "timeout" },
  });
}, 60_000);

test("a long list of bad entries is refused at its first", async () => {
  const history = Array.from({ length: 150_000 }, () => ({ role: 1 }));
  await expect(createGate({ env: {} }).check({ ...GOOD, history })).rejects.toThrow(
    /^history\[0\].role must be one of: customer, agent, note.$/,
  );
});

test.each([
  ["every stage", []],
  ["only the router", ["context", "rules", "grounding", "scorer", "aggregator"]],
])("a check is not sent when %s starts after its deadline", async (_, early) => {
  const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "1000" });
  const policy = { auto_send: { scored_by: ["builtin"] } };
  const gateway = await runRoles(env, { roles: ["gateway", ...early], policy });
  const { check_id } = (await gateway.post("/v1/checks?wait=1.1", GOOD)).body;
  await runRoles(env, { roles: ["context", "rules", "grounding", "scorer", "aggregator", "router"], policy });
  expect((await gateway.get(`/v1/checks/${check_id}`)).body).toMatchObject({ decision: "review", safe_to_send: false });
});
