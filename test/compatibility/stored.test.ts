// Opens a Redis that the real first release left, which test/upgrade/redis-fixture.test.ts froze.
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { fleetEnv, runCommand, runRoles } from "../support/fleet.ts";
import { PASSWORD, startReceiver } from "../support/review.ts";
import { madeRecent, writeAll } from "./frozen-redis.ts";

const TEXT = readFileSync("test/fixtures/first-release-redis.json", "utf8");
const { policy, session, ids, keyed, stopped, answers, printed, commands } = JSON.parse(
  madeRecent(TEXT, Date.parse(JSON.parse(TEXT).frozen_at)),
);
const LEAD = { authorization: `Bearer ${session}` };

async function upgraded(roles) {
  const receiver = await startReceiver();
  const env = fleetEnv({ ...receiver.env, CRM_URL: receiver.url });
  await writeAll(commands, env);
  return { ...(await runRoles(env, { policy, roles })), env, receiver };
}

test("verdicts, approvals, open reviews and dead deliveries read as they did, in a session that it opened", async () => {
  const fleet = await upgraded(["gateway"]);
  const { "/v1/quality": quality, "/v1/labels/next": labels, ...others } = answers;
  // The counts of what is overdue move with the clock.
  const { queues: _, ...reviews } = others["/v1/reviews"];
  for (const [path, answer] of Object.entries({ ...others, "/v1/reviews": reviews }))
    expect.soft((await fleet.get(path, LEAD)).body, path).toMatchObject(answer);
  expect((await fleet.get("/v1/labels/next", LEAD)).body.waiting).toBe(labels.waiting);
  const { certificates, total } = (await fleet.get("/v1/quality", LEAD)).body;
  expect(total).toMatchObject(quality.total);
  expect(certificates).toMatchObject(quality.certificates.map((each) => ({ ...each, status: "changed" })));
});

test("its idempotency keys give the same results again, and refuse another request", async () => {
  const fleet = await upgraded(["gateway"]);
  for (const { path, request, answer } of keyed) {
    expect.soft((await fleet.post(`${path}?wait=0`, request)).body).toMatchObject({ ...answer, replayed: true });
    expect.soft((await fleet.post(`${path}?wait=0`, { ...request, ticket_id: "other" })).status).toBe(409);
  }
});

test("its logins sign in, and finish its reviews, labels and deliveries", async () => {
  const fleet = await upgraded(["gateway", "delivery"]);
  const { token, role } = (await fleet.post("/v1/sessions", { name: "anna", password: PASSWORD })).body;
  expect(role).toBe("reviewer");
  const anna = { authorization: `Bearer ${token}` };
  const approve = async (id) => (await fleet.post(`/v1/reviews/${id}`, { action: "approve" }, anna)).body;
  expect(await approve(ids.open)).toMatchObject({ safe_to_send: true, review: { by: "anna" } });
  expect(await approve(ids.escalated)).toMatchObject({ safe_to_send: true });
  expect(await approve(ids.open_action)).toMatchObject({ safe_to_act: true });
  const label = async (id) => (await fleet.post(`/v1/labels/${id}`, { good: true }, anna)).status;
  expect([await label(ids.auto_sent), await label(ids.labelled_blind)]).toEqual([200, 409]);
  expect((await fleet.post("/v1/deliveries/replay", {}, LEAD)).body).toEqual({ replayed: 1 });
  expect(await fleet.receiver.events(1)).toMatchObject([{ check_id: ids.blocked, decision: "block" }]);
});

test("checks that it left before each stage get their verdicts, and none is auto-sent", async () => {
  const fleet = await upgraded();
  for (const { check_id, kind, done } of stopped.checks)
    expect.soft((await fleet.get(`/v1/checks/${check_id}`)).body, `${kind}, after [${done}]`).toMatchObject({
      decision: kind === "good" ? "send" : "block",
      safe_to_send: false,
    });
  expect((await fleet.get(`/v1/validations/${stopped.validation_id}`)).body.decision).toBe("auto_action");
  // The same draft is auto-sent once today's code has it alone, except where a certificate has lapsed with the upgrade.
  expect(await fleet.check({ ...GOOD, ticket_id: "new" })).toMatchObject({ safe_to_send: true });
  expect(await fleet.check({ ...GOOD, profile: "outlet" })).toMatchObject({
    safe_to_send: false,
    route: { reason: expect.stringContaining("changed since") },
  });
});

test("a script that reads a command's output finds the rows, fields and columns that it printed", async () => {
  const env = fleetEnv();
  await writeAll(commands, env);
  const now = Object.fromEntries(
    await Promise.all(
      Object.keys(printed).map(async (line) => [line, (await runCommand(line.split(" "), { env })).stdout]),
    ),
  );
  for (const line of ["user list", "deliveries list"]) expect(now[line]).toBe(printed[line]);
  const rowsOf = (text) => text.trim().split("\n").map(JSON.parse);
  for (const line of ["export", "export --format cases"])
    expect(rowsOf(now[line])).toMatchObject(rowsOf(printed[line]));
  const [before, after] = [printed, now].map((all) => parse(all["export --format csv"], { bom: true }));
  expect(after.map((row) => row.slice(0, before[0].length))).toEqual(before);
});
