// What a release promises. A stored-data fixture is never rewritten: a new format gets a migration and a new fixture.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as client from "../../shared/adapters/client/index.ts";
import * as library from "../../workers/index.ts";
import { fleetEnv, openRedis, runCommand, runRoles } from "../support/fleet.ts";
import { outboxIsEmpty, PASSWORD, startReceiver } from "../support/review.ts";

test("the OpenAPI document is the published one; after an addition, run this with -u", async () => {
  const gateway = await runRoles(fleetEnv(), { roles: ["gateway"] });
  const { body } = await gateway.get("/openapi.json");
  await expect(`${JSON.stringify(body, null, 2)}\n`).toMatchFileSnapshot("../../docs/openapi.json");
});

test("the package exports these values", () => {
  expect(Object.keys(library).sort()).toEqual([
    "InputError",
    "createGate",
    "defineRule",
    "holding",
    "saying",
    "wordList",
  ]);
  expect(Object.keys(client).sort()).toEqual(["DraftgateError", "createClient", "verifyWebhook"]);
});

test.each([1, 2])("data of format %i opens whole, and its unfinished work goes on", async (format) => {
  const { commands, ids, verdict, certificate } = JSON.parse(
    readFileSync(new URL(`../fixtures/stored-format-${format}.json`, import.meta.url), "utf8"),
  );
  const receiver = await startReceiver();
  const env = fleetEnv(receiver.env);
  const redis = openRedis();
  for (const [command, key, ...values] of commands) await redis[command](`{${env.DRAFTGATE_PREFIX}}:${key}`, ...values);
  const destinations = [{ name: "crm", kind: "webhook", url: receiver.url, decisions: ["block"] }];
  const fleet = await runRoles(env, { policy: { delivery: { destinations } } });

  expect((await fleet.get(`/v1/checks/${verdict.check_id}`)).body).toMatchObject(verdict);
  expect((await fleet.get(`/v1/checks/${ids.pending}`)).body).toMatchObject({
    ticket_id: "pending",
    decision: "send",
  });
  expect((await fleet.get(`/v1/validations/${ids.validation}`)).body).toMatchObject({ decision: "auto_action" });
  expect(await receiver.events(1)).toMatchObject([
    { type: "check.verdict", check_id: ids.undelivered, decision: "block" },
  ]);
  await outboxIsEmpty(fleet);

  const { token } = (await fleet.post("/v1/sessions", { name: "lead", password: PASSWORD })).body;
  const headers = { authorization: `Bearer ${token}` };
  expect((await fleet.get("/v1/reviews?queue=operator", headers)).raw).toContain(ids.open);
  expect((await fleet.post(`/v1/reviews/${ids.open}`, { action: "approve" }, headers)).status).toBe(200);
  expect((await fleet.get(`/v1/checks/${ids.open}`)).body).toMatchObject({
    safe_to_send: true,
    review: { by: "lead" },
  });
  expect((await fleet.get("/v1/quality")).body.certificates).toMatchObject([certificate]);
  const exported = (await runCommand(["export"], { env })).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(exported.find(({ check_id }) => check_id === verdict.check_id)).toMatchObject({
    qa_decision: "send",
    csat: 5,
  });
});
