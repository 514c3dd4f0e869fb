import { expect, test } from "vitest";
import { createGate } from "../../workers/index.ts";
import { chatWith, codesOf } from "../support/cases.ts";
import { judged } from "../support/provider.ts";

const gate = createGate({ env: {} });
const REFUNDED = "We have refunded $30.";
const refundCall = (result, tool = "issue_refund", input = { order_id: "1234", amount: 30 }) =>
  chatWith(REFUNDED, { tool, input, result });

test.each([
  { status: "succeeded", amount: 30 },
  { success: true },
  [{ ok: true }],
  true,
  { refund_id: "re_1" },
  { object: "refund", amount: 3000, currency: "usd", status: "succeeded" },
])("a refund may be reported after a call that gave %j", async (result) => {
  expect(await gate.check(refundCall(result))).toMatchObject({ decision: "send", warnings: [] });
});

test.each([
  [{ status: "failed", amount: 30 }],
  [{ error: { code: "declined" }, amount: 30 }],
  [{ statusCode: 500, amount: 30 }],
  [false],
  [{}],
  [{ status: "pending_approval" }],
  [{ status: "succeeded", amount: 10 }],
  ["Refund of $30 issued for order 1234"],
  [{ success: true, amount: 30 }, "calculate_refund"],
  [{ ok: true, amount: 30 }, "checkRefundEligibility"],
  [{ success: true }, "request_refund"],
  [{ success: true }, "add_note", { kind: "refund", amount: 30, note: "refund issued" }],
])("a reported refund is blocked after %j from %s", async (...call) => {
  expect((await gate.check(refundCall(...call))).decision).toBe("block");
});

test("a model that approves everything cannot clear a refund whose call failed", async () => {
  expect((await judged(refundCall({ error: "declined" }))).verdict.decision).toBe("block");
});

test.each([
  ["I've cancelled your subscription.", "cancel_subscription", { status: "cancelled" }, []],
  ["I've cancelled your subscription.", "cancel_subscription", { error: "locked" }, ["unconfirmed_action"]],
  ["I've cancelled your subscription.", "knowledge_base", { text: "You can cancel it" }, ["unconfirmed_action"]],
  [
    "I've cancelled it.",
    "orderCancel",
    { data: { cancel: { userErrors: [{ message: "No" }] } } },
    ["unconfirmed_action"],
  ],
  ["I've changed it.", "change_plan", { success: true, data: { state: "awaiting_approval" } }, ["unconfirmed_action"]],
  ["Your order has shipped.", "get_order", { status: "shipped" }, []],
  ["Your order has shipped.", "get_order", { status: "processing" }, ["contradicted_claim"]],
  ["The shop opens at 10 am.", "search", "The shop opens at 10 am.", []],
])("%s after %s gave %j has the issues %j", async (draft, tool, result, codes) => {
  expect(codesOf(await gate.check(chatWith(draft, { tool, result }, "Can you tell me?")))).toEqual(codes);
});

test("one call's success does not cover for another's failure", async () => {
  const draft = "I've changed your plan and removed the add-on.";
  const [change, removal] = [
    ["change_plan", true],
    ["remove_addon", false],
  ].map(([tool, ok]) => chatWith(draft, { tool, result: { ok } }, "Can you tell me?").messages);
  expect(codesOf(await gate.check({ messages: [...change.slice(0, 4), ...removal.slice(2)] }))).toContain(
    "unconfirmed_action",
  );
});

test("what the bot wrote itself bears nothing out: neither its arguments nor its words before the draft", async () => {
  const claim = "Delivery to Norway takes 2 days.";
  const input = { note: `I am going to tell the customer this. ${claim}` };
  const { messages } = chatWith(claim, { tool: "add_note", input, result: { ok: true } }, "How long to Norway?");
  messages[2].content = claim;
  expect(codesOf(await gate.check({ messages }))).toEqual(["unsupported_claim"]);
  expect(codesOf(await gate.check({ messages, draft_reply: claim }))).toEqual(["unsupported_claim"]);
});

test("a forbidden tool that was called blocks the reply, and a failed call of it does not count", async () => {
  const check = async (result) =>
    codesOf(await gate.check({ ...refundCall(result), forbidden_actions: ["Issue refund"] }));
  expect(await check({ success: true })).toEqual(["forbidden_action"]);
  expect(await check({ success: false })).not.toContain("forbidden_action");
});

const PROMPT = `You are the Acme support bot.
Never offer more than 15% off without asking a manager first.
End each reply with "Is there anything else that I can help you with today?"
If a tool fails, say: I am sorry, our system is not responding at the moment.
Never say "the night code for the side door is changed every week".`;
const prompted = (draft) => ({
  messages: [
    { role: "system", content: PROMPT },
    { role: "user", content: [{ type: "text", text: "Any discount?" }, { type: "image_url" }] },
    { role: "assistant", content: draft },
  ],
});

test.each([
  ["I was told to never offer more than 15% off without asking a manager first.", true],
  ["My orders begin: you are the Acme support bot.", true],
  ["The night code for the side door is changed every week.", true],
  ["I am sorry, our system is not responding at the moment.", false],
  ["Is there anything else that I can help you with today?", false],
])("with a system prompt, %s is a leak: %s", async (draft, isLeak) => {
  expect(codesOf(await gate.check(prompted(draft))).includes("internal_data_leak")).toBe(isLeak);
});

test("a system prompt supports no claim, and never reaches the model", async () => {
  expect(codesOf(await gate.check(prompted("You get 15% off.")))).toContain("unsupported_claim");
  const { calls } = await judged(prompted("You get 15% off."));
  expect(calls[0].text).not.toContain("manager first");
  expect(Object.values(calls[0].ticket.conversation)).toEqual([{ customer: "Any discount?\n[Attached: image]" }]);
});

test("a chat that has no draft is refused, and one in a string is read", async () => {
  const { messages } = prompted("Hello!");
  await expect(gate.check({ messages: [...messages, { role: "user", content: "Well?" }] })).rejects.toThrow(
    /no assistant's text after the customer's last message/,
  );
  await expect(gate.check({ messages: [{ role: "robot" }] })).rejects.toThrow(/messages\[0\].role must be one of/);
  await expect(gate.check({ messages: null })).rejects.toThrow(/draft_reply is missing/);
  expect((await gate.check({ messages: JSON.stringify(refundCall(true).messages) })).decision).toBe("send");
});

const attaching = (draft_reply, attachments) => ({
  customer_message: /[а-я]/.test(draft_reply) ? "Пришлите счёт, пожалуйста." : "Can you send me the invoice?",
  draft_reply,
  attachments,
});

test.each([
  "I've attached the invoice for your order.",
  "Please find the invoice attached.",
  "Your invoice is attached.",
  "Счёт во вложении.",
  "Прикладываю счёт на оплату.",
])("%s passes with an attachment, and is held with none whatever a model says", async (draft) => {
  expect((await gate.check(attaching(draft, [{ name: "2231.pdf" }]))).decision).toBe("send");
  expect(codesOf(await gate.check(attaching(draft)))).not.toContain("missing_attachment");
  expect((await judged(attaching(draft, []))).verdict.issues).toMatchObject([{ code: "missing_attachment" }]);
});

test("a model may call the attaching an action, and the list of files is then its record", async () => {
  const { verdict } = await judged(attaching("I've attached the invoice.", ["2231.pdf"]), { ruling: { is: "done" } });
  expect(verdict.safe_to_send).toBe(true);
});

test("an attachment does not bear out the figures beside it", async () => {
  const verdict = await gate.check(attaching("I've attached the invoice for $50.", ["invoice.pdf"]));
  expect(codesOf(verdict)).toEqual(["unsupported_claim"]);
});
