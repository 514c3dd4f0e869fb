import { randomUUID } from "node:crypto";
import { Queue } from "bullmq";
import { expect, test } from "vitest";
import { hashOf } from "../../shared/basics/hash.ts";
import { GOOD } from "../support/cases.ts";
import { dump, fleetEnv, folderWith, openRedis, runCommand, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { RUDE, signedIn } from "../support/review.ts";

const AUTO = { auto_send: { scored_by: ["builtin"] } };
const THREAT = { ...GOOD, customer_message: "Answer today or my lawyer will sue you.", ticket_id: "77" };
const draft = (more = {}) => ({ ...GOOD, ticket_id: "77", metadata: randomUUID(), ...more });

/** A fleet with one key for every profile, and one for the profile `outlet` alone. */
async function fleetWithKeys() {
  const [all, outlet] = [randomUUID(), randomUUID()];
  const policy = { ...AUTO, profiles: { outlet: {} }, api_keys: [{ env: "OUTLET_KEY", profiles: ["outlet"] }] };
  const fleet = await runRoles(fleetEnv({ DRAFTGATE_API_KEYS: all, OUTLET_KEY: outlet }), { policy });
  const by = (key) => ({ authorization: `Bearer ${key}` });
  return {
    anna: await signedIn(fleet),
    check: async (request) => (await fleet.post("/v1/checks", request, by(request.profile ? outlet : all))).body,
    read: async ({ check_id }) => (await fleet.get(`/v1/checks/${check_id}`, by(all))).body,
    feedback: ({ check_id }, body) => fleet.post(`/v1/checks/${check_id}/feedback`, body, by(all)),
  };
}

const openIds = async (user, query) => (await user.list(query)).items.map(({ id }) => id);

test.each(["the gate", "a reviewer"])("an escalation by %s holds its ticket until a person closes it", async (who) => {
  const { anna, check, feedback } = await fleetWithKeys();
  const first = await check(who === "the gate" ? THREAT : draft(RUDE));
  if (who === "a reviewer") await anna.act(first.check_id, { action: "escalate", team: "legal" });
  await feedback(first, { qa_decision: "escalate" });
  for (const profile of ["outlet", undefined])
    expect(await check(draft({ profile }))).toMatchObject({
      decision: "send",
      safe_to_send: false,
      route: { reason: expect.stringContaining("open escalation") },
    });
  expect(await openIds(anna, "queue=legal")).toEqual([first.check_id]);
  expect(await check(draft({ ticket_id: "78" }))).toMatchObject({ safe_to_send: true });
  await anna.act(first.check_id, "reject");
  expect(await check(draft())).toMatchObject({ safe_to_send: true });
});

test("with the review queues off, an escalation holds nothing", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { ...AUTO, review: { enabled: false } } });
  expect(await fleet.check(THREAT)).toMatchObject({ decision: "escalate" });
  expect(await fleet.check(draft())).toMatchObject({ safe_to_send: true });
});

test("a limited key's draft supersedes only drafts of its own profiles", async () => {
  const { anna, check, read } = await fleetWithKeys();
  const others = await check(draft(RUDE));
  const own = await check(draft({ ...RUDE, profile: "outlet" }));
  const newer = await check(draft({ profile: "outlet" }));
  expect(await read(own)).toMatchObject({ review: { outcome: "superseded" } });
  expect((await anna.act(others.check_id, "approve")).body).toMatchObject({ safe_to_send: true });
  await check(draft());
  expect([await read(others), await read(newer)]).toMatchObject([{ safe_to_send: false }, { safe_to_send: false }]);
});

test("ticket_space keeps two shops' tickets apart, in idempotency and in erase too", async () => {
  const DRAFTGATE_CONFIG = folderWith({
    "policy.yaml": "profiles: { north: { ticket_space: north }, south: { ticket_space: south } }",
  });
  const env = fleetEnv({ DRAFTGATE_CONFIG });
  const fleet = await runRoles(env);
  const anna = await signedIn(fleet);
  const ids = [];
  for (const profile of ["north", "south", "default"])
    ids.push((await fleet.check(draft({ ...RUDE, profile, idempotency_key: "77-1" }))).check_id);
  expect(await openIds(anna)).toEqual(ids);
  expect((await anna.send("GET", "/v1/tickets/77?profile=south")).body.results).toMatchObject([{ check_id: ids[1] }]);
  expect((await fleet.call("/v1/tickets/77?profile=north", { method: "DELETE" })).body).toEqual({ erased: 1 });
  expect(await openIds(anna)).toEqual(ids.slice(1));
  await runCommand(["erase", "77", "--profile", "south"], { env });
  expect(await openIds(anna)).toEqual(ids.slice(2));
});

test("only a person closes an incident", async () => {
  const { anna, check, feedback } = await fleetWithKeys();
  const leak = await check(draft({ draft_reply: `Use ${madeUp("stripe")}.` }));
  await feedback(leak, { csat: 5 });
  await feedback(leak, { qa_decision: "block" });
  await check(draft());
  await anna.act(leak.check_id, { action: "escalate", team: "security" });
  for (const queue of ["incidents", "security"]) expect(await openIds(anna, `queue=${queue}`)).toEqual([leak.check_id]);
  await anna.act(leak.check_id, "reject");
  expect(await openIds(anna)).toEqual([]);
});

test("csat and reopened close no item, and other feedback closes an ordinary one", async () => {
  const { anna, check, feedback } = await fleetWithKeys();
  const held = await check(draft(RUDE));
  await feedback(held, { csat: 2, reopened: true });
  expect(await openIds(anna)).toEqual([held.check_id]);
  await feedback(held, { qa_score: 40 });
  expect(await openIds(anna)).toEqual([]);
});

test("space around a ticket's id does not make another ticket, and the id is echoed as it came", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { auto_send: { scored_by: ["builtin"] } } });
  const first = await fleet.check({ ...GOOD, ticket_id: " 77" });
  expect(first).toMatchObject({ ticket_id: " 77", safe_to_send: true });
  await fleet.check({ ...GOOD, ticket_id: "77" });
  expect((await fleet.get(`/v1/checks/${first.check_id}`)).body.safe_to_send).toBe(false);
  expect(await fleet.store.tickets.erase({ id: "77\n" })).toBe(2);
});

test.each([" 77", "77"])("an erase of %j finds what format 1 kept under the id with its space", async (id) => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const { check_id } = await fleet.check({ ...GOOD, ticket_id: " 77" });
  const [redis, prefix] = [openRedis(), `{${env.DRAFTGATE_PREFIX}}`];
  await redis.rename(`${prefix}:ticket:${hashOf("77")}`, `${prefix}:ticket:${hashOf(" 77")}`);
  await redis.hset(`${prefix}:record:${check_id}`, "ticket", hashOf(" 77"));
  expect(await fleet.store.tickets.erase({ id })).toBe(1);
  expect((await fleet.get(`/v1/checks/${check_id}`)).status).toBe(404);
});

test("an erase removes the ticket's jobs that still wait on the intake queue, and no other", async () => {
  const env = fleetEnv();
  const queue = new Queue("checks", { connection: openRedis(), prefix: `{${env.DRAFTGATE_PREFIX}}` });
  const secret = { ...GOOD, customer_message: "Forget me." };
  await queue.add("check", { ...secret, ticket_id: 77 });
  await queue.add("check", { ...secret, ticket_id: "77" }, { delay: 60_000 });
  await queue.add("check", { ...secret, ticket_id: "77" }, { priority: 5 });
  await queue.add("check", { ...GOOD, ticket_id: "78" });
  expect((await runCommand(["erase", "77"], { env })).stdout).toContain("3");
  expect(JSON.stringify(await dump(env))).not.toContain("Forget me");
  expect(await queue.count()).toBe(1);
});
