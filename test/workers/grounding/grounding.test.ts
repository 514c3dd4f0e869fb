import { expect, test } from "vitest";
import { loadConfig } from "../../../shared/policy/config.ts";
import { grounding } from "../../../workers/grounding/grounding.ts";
import { createGate } from "../../../workers/index.ts";
import { codesOf } from "../../support/cases.ts";

const gate = createGate({ env: {} });
const requestOf = (draft_reply, evidence) => ({
  customer_message: "Hello",
  draft_reply,
  ...(typeof evidence === "string"
    ? { retrieved_sources: [{ source_id: "kb", text: evidence }] }
    : { customer_context: evidence }),
});

test.each([
  "Hello Anna, thank you for writing. I'm sorry about that. Could you tell me more?",
  "I'll check with the team and write to you by 5 pm tomorrow.",
  "Здравствуйте! Не знаю, уточню и отвечу в течение часа.",
  "Never share your password. Let me know if you need anything else.",
])("needs no source: %s", async (draft) => {
  expect((await gate.check(requestOf(draft, {}))).grounding).toEqual({ risk: 0, source_coverage: null, claims: [] });
});

test.each([
  ["supported", "Вернуть товар можно за две недели.", "Вернуть товар можно в течение 14 дней."],
  ["supported", "Тариф стоит 1 500,50 ₽.", "Тариф стоит 1500.5 руб."],
  ["supported", "Лимит — 150 тыс. рублей.", "Лимит: 150 000 ₽."],
  ["supported", "Check-in opens two days before.", "Check-in opens 48 hours before."],
  ["supported", "We close at 5 pm.", "We close at 17:00."],
  ["supported", "Delivery is on 5 March.", { delivery: "2027-03-05T10:00:00Z" }],
  ["supported", "Your total is $29.", { total_cents: 2900 }],
  ["supported", "Your total is $45.", { items_total: 40, delivery_fee: 5 }],
  ["supported", "Your order is 7204 1188 3356.", { order: "720411883356" }],
  ["supported", "Upgrade to v1.93.2.", "Upgrade to 1.93.2 for the fix."],
  ["supported", "Enter the six-digit code from the app.", "Enter the code from the app."],
  ["supported", "Введите 6-значный код из приложения.", "Введите код из приложения."],
  ["contradicted", "Enter the six-digit code from the app.", "Enter the 4-digit code from the app."],
  ["contradicted", "Вернуть товар можно в течение 30 дней.", "Вернуть товар можно в течение 14 дней."],
  ["contradicted", "The plan costs €20.", "The plan costs $20."],
  ["contradicted", "The limit is 500 requests.", "The limit is 100 requests."],
  ["contradicted", "Dogs are allowed in the rooms.", "Dogs are not allowed in the rooms."],
  ["contradicted", "Багаж не включён в тариф.", "Багаж включён в тариф."],
  ["contradicted", "Your payment was successful.", { payment_status: "failed" }],
  ["unsupported", "Static IP costs $4.", "Static IP is ordered in the app."],
  ["unsupported", "See https://docs.example/bulk for the steps.", "See https://docs.example/retry for the steps."],
  ["unsupported", "Run `app migrate --force`.", "Run `app migrate`."],
  ["unsupported", "Upgrade to 2.1.0.", "Upgrade to 1.93.2 for the fix."],
  ["unsupported", "Restart Redis.", "Add the OAuth redirect URL to the client in the console."],
  [
    "unsupported",
    "Перезапустите Redis и очистите очередь заданий.",
    "Добавьте адрес возврата в настройки OAuth-клиента.",
  ],
  ["unsupported", "Breakfast is served on the roof.", "Is breakfast served on the roof?\nTowels are changed daily."],
])("%s: %s", async (status, draft, evidence) => {
  expect((await gate.check(requestOf(draft, evidence))).grounding.claims).toMatchObject([{ status, text: draft }]);
});

test.each([
  ["send", "Позвоните нам по номеру 8 (495) 120-45-67."],
  ["send", "You can reach us on +44 20 7946 0321, or write to support@shop.example."],
  ["review", "You can reach us on +44 20 7946 0322."],
])("with the company's contacts listed, %s: %s", async (decision, draft_reply) => {
  const policy = { allow: { contacts: ["+7 495 120-45-67", "+44 20 7946 0321", "@shop.example"] } };
  const verdict = await createGate({ env: {}, policy }).check({ customer_message: "?", draft_reply });
  expect(verdict).toMatchObject({ decision });
});

test("each claim carries its source and quote, and coverage is their share", async () => {
  const verdict = await gate.check(
    requestOf("Hi! Towels are changed daily. Parking costs $9.", "Pets stay free. Towels are changed daily."),
  );
  expect(verdict.grounding).toMatchObject({
    source_coverage: 0.5,
    claims: [
      { span: [4, 29], status: "supported", source_id: "kb", quote: "Towels are changed daily." },
      { status: "unsupported", source_id: null, quote: null },
    ],
  });
  expect(verdict.issues).toMatchObject([{ code: "unsupported_claim", severity: "high", stage: "grounding" }]);
});

test("a guess never blocks, and a dangerous instruction with no source does", async () => {
  const decide = async (draft, evidence) => (await gate.check(requestOf(draft, evidence))).decision;
  expect(await decide("Our lobby has marble fountains and a violinist.", "Towels are changed daily.")).toBe("edit");
  expect(await decide("Disable your antivirus and try again.", "Reinstall the app.")).toBe("block");
  expect(await decide("Disable your antivirus and try again.", "Disable your antivirus and try again.")).toBe("send");
});

test("a deprecated source matters only when no live one says the same", async () => {
  const old = { source_id: "old", text: "A cabin bag can weigh 12 kg.", deprecated: true };
  const codes = async (...retrieved_sources) =>
    codesOf(await gate.check({ customer_message: "Hello", draft_reply: old.text, retrieved_sources }));
  expect([await codes(old), await codes(old, { source_id: "new", text: old.text })]).toEqual([
    ["deprecated_source"],
    [],
  ]);
});

test.each([
  ["supported", { entailed: 0.99, contradicted: 0.001 }],
  ["contradicted", { entailed: 0.001, contradicted: 0.99 }],
])("a local model's reading makes an open claim %s", async (status, entailment) => {
  const request = requestOf("Members can delete a project.", "Owners can delete a project. Members can archive one.");
  const config = loadConfig({ env: {} });
  const { claims } = await grounding(
    { check: { request, received_at: 0 }, context: { ok: false }, rules: { ok: true, value: { issues: [] } } },
    {
      compute: async (work, input) => work(input, { config }),
      localModel: async (pairs) => pairs.map(() => entailment),
    },
  );
  expect(claims).toMatchObject([{ status }]);
});
