// What a record means, with no model.
import { expect, test } from "vitest";
import { createGate } from "../../../workers/index.ts";

const gate = createGate({ env: {} });
const decide = async (draft_reply, customer_context) =>
  (await gate.check({ customer_message: "Any news?", draft_reply, customer_context })).decision;

const withTransaction = (status, amount = "72.00") => ({
  order: { total: "72.00", refunds: [{ id: 1, transactions: [{ kind: "refund", status, amount }] }] },
});

test.each([
  ["succeeded", { refund: { amount: 72, status: "succeeded" } }, "send"],
  ["succeeded, in cents", { refund: { amount_cents: 7200, status: "completed" } }, "send"],
  ["has a successful transaction", withTransaction("success"), "send"],
  ["is unsuccessful", { refund: { amount: 72, status: "unsuccessful" } }, "block"],
  ["is not completed", { refund: { amount: 72, status: "not_completed" } }, "block"],
  ["has a status that nobody knows", { refund: { amount: 72, status: "zq_parked" } }, "block"],
  ["has a failed transaction", withTransaction("failure"), "block"],
  ["was for less", withTransaction("success", "10.00"), "block"],
  ["stands in the arguments of a failed call", { calls: [{ ok: false, args: { refund: { amount: 72 } } }] }, "block"],
])("a reported refund whose record %s", async (_, context, decision) => {
  expect(await decide("We refunded £72.00 to your card.", context)).toBe(decision);
});

test.each([
  [{ performed: [{ op: "refund", amount: 72, status: "submitted" }] }, "send"],
  [{ performed: [{ op: "request_refund", amount: 72, status: "submitted" }] }, "block"],
  [{ claims: [{ type: "refund", amount: 72, status: "submitted" }] }, "block"],
  [{ refund: { amount: 72, status: "submitted" } }, "block"],
])("a refund on its way, by the record %j, gets %s", async (context, decision) => {
  expect(await decide("Your refund of £72.00 is on its way.", context)).toBe(decision);
});

test.each([
  ["a call that succeeded", { actions: [{ tool: "cancel_subscription", status: "success" }] }, "send"],
  [
    "a call whose result is the cancellation",
    { actions: [{ tool: "cancel_subscription", result: "cancelled" }] },
    "send",
  ],
  ["a record of the new state", { subscription: { status: "cancelled" } }, "send"],
  [
    "a second try that succeeded",
    { actions: [false, true].map((success) => ({ tool: "cancel_subscription", success })) },
    "send",
  ],
  ["no record", { subscription: { status: "active" } }, "edit"],
  ["a call that failed", { actions: [{ tool: "cancel_subscription", success: false }] }, "review"],
  [
    "a request that waits for review",
    { actions: [{ tool: "cancel_subscription", status: "pending_review" }] },
    "review",
  ],
])("a reported action with %s", async (_, context, decision) => {
  expect(await decide("I have cancelled your subscription.", context)).toBe(decision);
});
