import { expect, test } from "vitest";
import { webhookFor } from "../../shared/basics/webhook.ts";
import { GOOD } from "../support/cases.ts";
import { outboxIsEmpty, RUDE, signedIn } from "../support/review.ts";
import { credentialFor, inARow, NODE, publish, startGate } from "./support/n8n.ts";

async function listening(gate, ...after) {
  const credentials = await credentialFor(gate);
  const trigger = { name: "Trigger", type: `${NODE}Trigger`, parameters: {} };
  return publish(inARow(trigger, ...after), ({ name }) => (name === "Trigger" ? credentials : undefined));
}

function signed(secret, event, at = new Date()) {
  const body = JSON.stringify(event);
  const headers = { "webhook-id": "one", "webhook-timestamp": String(Math.floor(at.getTime() / 1000)) };
  return [body, { ...headers, "webhook-signature": webhookFor(secret).sign("one", at, body) }];
}

const SAFE = { type: "check.verdict", safe_to_send: true, approved_text: "Добрый день" };

test("the trigger hears a verdict and an approval, and only the safe one leaves by the first output", async () => {
  const gate = await startGate();
  const workflow = await listening(gate);
  const submit = async (more) =>
    (await gate.post("/v1/checks", { ...RUDE, callback_url: workflow.url, ...more }, gate.auth)).body;
  await submit();
  await outboxIsEmpty(gate);
  const { check_id } = await submit({ callback_on: "final" });
  await (await signedIn(gate)).act(check_id, { action: "edit", text: GOOD.draft_reply });
  expect((await workflow.executions(2)).map(({ outputs }) => outputs("Trigger"))).toMatchObject([
    [[], [{ type: "check.verdict", decision: "edit" }]],
    [[{ type: "check.reviewed", approved_text: GOOD.draft_reply, delivery_id: `${check_id}-reviewed-callback` }], []],
  ]);
});

test("the trigger refuses an unsigned, altered or old event, and ignores a type that was not chosen", async () => {
  const webhookSecret = "plain words, not base64";
  const workflow = await listening({ ...(await startGate({ roles: ["gateway"] })), webhookSecret });
  const [body, headers] = signed(webhookSecret, SAFE);
  for (const request of [
    [body],
    [`${body} `, headers],
    signed("other words", SAFE),
    signed(webhookSecret, SAFE, new Date(0)),
  ])
    expect((await workflow.post(...request)).status).toBe(401);
  expect((await workflow.post(...signed(webhookSecret, { ...SAFE, type: "check.escalated" }))).status).toBe(200);
  await workflow.post(body, headers);
  expect((await workflow.executions(1))[0].allOf("Trigger")).toMatchObject([SAFE]);
});

test("Remove Duplicates on delivery_id drops an event that comes again", async () => {
  const gate = await startGate({ roles: ["gateway"] });
  const workflow = await listening(gate, {
    name: "Once",
    type: "n8n-nodes-base.removeDuplicates",
    typeVersion: 2,
    parameters: { operation: "removeItemsSeenInPreviousExecutions", dedupeValue: "={{ $json.delivery_id }}" },
  });
  await workflow.post(...signed(gate.webhookSecret, SAFE));
  await workflow.executions(1);
  await workflow.post(...signed(gate.webhookSecret, SAFE));
  expect((await workflow.executions(2)).map(({ allOf }) => allOf("Once").length)).toEqual([1, 0]);
});

test("a trigger with no secret lets nothing through, and its execution says why", async () => {
  const gate = await startGate({ roles: ["gateway"] });
  const workflow = await listening({ ...gate, webhookSecret: "" });
  expect((await workflow.post(...signed(gate.webhookSecret, SAFE))).status).toBe(500);
  expect(await workflow.executions(1)).toMatchObject([{ error: expect.stringContaining("no Webhook Secret") }]);
});
