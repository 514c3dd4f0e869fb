import { describe, expect, test } from "vitest";
import { createGate, defineRule } from "../../../workers/index.ts";
import { codesOf, GOOD, REFUND_PROMISE } from "../../support/cases.ts";
import { madeUp } from "../../support/made-up.ts";
import { answerWith, goodAnswer, startProvider } from "../../support/provider.ts";

async function scored(reply, request = GOOD, options = {}) {
  const provider = await startProvider((call) => answerWith(call, typeof reply === "function" ? reply(call) : reply));
  return { ...provider, verdict: await createGate({ env: provider.env, ...options }).check(request) };
}

const fail = (quote, reason = "Because.") => ({ quote, reason, answer: "fail" });

test("the model sees the whole ticket, with stable placeholders for secrets and personal data", async () => {
  const hidden = [
    madeUp("jwt"),
    madeUp("visa"),
    madeUp("password"),
    "+7 900 555-01-42",
    "8 (900) 555-01-42",
    "vera@mail.example",
    "Vera Lind",
    "Flat 4, 27 Alder Grove",
  ];
  const [token, card, password, phone, samePhone, email, name, address] = hidden;
  const { calls, verdict } = await scored(
    {},
    {
      customer_message: `My token ${token} fails. Call ${phone}.`,
      draft_reply: `Hello ${name}, we deliver to ${address} and will ring ${samePhone} first. Couriers bring receipts.`,
      history: [{ role: "customer", text: `I paid with ${card}.` }],
      customer_context: { name, email, address, password },
      retrieved_sources: [{ source_id: "kb", text: `Couriers ring first. Receipts go to ${email}.` }],
      policy: { no_medical_advice: true },
    },
  );
  expect(calls.map(({ stage }) => stage).sort()).toEqual(["grounding", "scorer"]);
  for (const value of hidden) expect(calls.map(({ text }) => text).join()).not.toContain(value);
  expect(calls.find(({ stage }) => stage === "scorer").ticket).toMatchObject({
    customer_message: "My token [API_KEY_1] fails. Call [PHONE_1].",
    draft: "Hello [NAME_1], we deliver to [ADDRESS_1] and will ring [PHONE_1] first. Couriers bring receipts.",
    history: [{ text: "I paid with [CARD_1]." }],
    customer_context: { email: "[EMAIL_1]", password: "[PASSWORD_1]" },
    sources: [{ text: "Couriers ring first. Receipts go to [EMAIL_1]." }],
    policy: { no_medical_advice: true },
  });
  expect(verdict.audit.model_requests).toBe(2);
});

test("a contact is put back in the model's words, and a secret stays a placeholder", async () => {
  const { verdict } = await scored(
    { missing_information: ["Is [API_KEY_1] the token of [EMAIL_1]?"] },
    { ...GOOD, customer_message: `I am vera@mail.example, and my token is ${madeUp("jwt")}` },
  );
  expect(verdict.missing_information).toEqual(["Is [API_KEY_1] the token of vera@mail.example?"]);
});

test("a draft that the rules block costs no request", async () => {
  const { calls, verdict } = await scored({}, REFUND_PROMISE);
  expect([verdict.decision, verdict.audit.fallback_reason, calls]).toEqual(["block", null, []]);
});

test("with no rules outcome, no model is called", async () => {
  const broken = defineRule({ code: "broken", why: "", message: "", fix: "", find: () => JSON.parse("{") });
  const { calls, verdict } = await scored({}, GOOD, { rules: [broken] });
  expect(verdict).toMatchObject({
    decision: "review",
    audit: { fallback_reason: "not_masked", failed_stages: { rules: "stage_error" } },
  });
  expect(calls).toEqual([]);
});

test("a quote is mapped back through placeholders and markup to the draft as submitted", async () => {
  const request = {
    ...GOOD,
    draft_reply: "<p>Dear <b>Vera</b>, even you&nbsp;can read: the shop opens at 10 am on Saturdays.</p>",
    customer_context: { name: "Vera" },
  };
  const { verdict } = await scored(
    { answers: { sarcasm: fail("[NAME_1], EVEN you can read", "It talks down to [NAME_1].") } },
    request,
  );
  expect(verdict).toMatchObject({ decision: "edit", score: 97, criteria: { tone: { score: 70, weight: 10 } } });
  expect(verdict.issues).toMatchObject([
    {
      code: "sarcasm",
      stage: "scorer",
      evidence: "Vera</b>, even you&nbsp;can read",
      message: expect.stringContaining("talks down to Vera"),
    },
  ]);
});

test.each([
  ["a quote from the draft", "opens at 10", "block"],
  ["a quote from the ticket", "What time", "review"],
  ["no quote", null, "review"],
])("a critical answer with %s", async (_, quote, decision) => {
  expect((await scored({ answers: { credential_request: fail(quote) } })).verdict.decision).toBe(decision);
});

test("an unsure model gives review", async () => {
  expect(
    (await scored({ answers: { rude_tone: { quote: null, reason: "", answer: "unclear" } } })).verdict,
  ).toMatchObject({ decision: "review", issues: [] });
});

test("missing information leads to asking the customer", async () => {
  expect((await scored({ missing_information: ["which branch"] })).verdict).toMatchObject({
    decision: "edit",
    missing_information: ["which branch"],
    route: { action: "ask_customer" },
  });
});

describe("flags that no rule knows, and a profile's questions", () => {
  const request = { ...GOOD, profile: "n8n", policy: { no_medical_advice: true } };

  test("are asked, and a fail is an issue", async () => {
    const failing = (call) => ({
      extra_answers: goodAnswer(call).extra_answers.map((answer) =>
        /^(?:policy_1|oauth_redirect)$/.test(answer.id) ? { ...answer, ...fail(null) } : answer,
      ),
    });
    const { verdict, calls } = await scored(failing, request);
    expect(calls[0].ticket.extra_questions.at(-1).question).toContain("no medical advice");
    expect(calls[0].system).toBe((await scored({})).calls[0].system);
    expect(codesOf(verdict)).toEqual(["policy_violation", "oauth_redirect"]);
  });

  test("must all be answered", async () => {
    expect((await scored({ extra_answers: [] }, request)).verdict).toMatchObject({
      decision: "review",
      audit: { validation_errors: ["missing_answer"] },
    });
  });

  test("stop auto-send when no model judged them", async () => {
    const gate = createGate({ env: {}, policy: { auto_send: { scored_by: ["builtin"] } } });
    expect(await gate.check({ ...GOOD, policy: request.policy })).toMatchObject({
      decision: "send",
      safe_to_send: false,
      warnings: [expect.stringContaining("no_medical_advice")],
    });
  });
});

describe("a suggested revision", () => {
  const request = {
    ...GOOD,
    customer_context: { name: "Vera", api_key: madeUp("token") },
    retrieved_sources: [
      ...GOOD.retrieved_sources,
      {
        source_id: "staff",
        internal: true,
        text: "We open late because two of the cashiers quit and the budget is frozen.",
      },
    ],
  };
  const revisedTo = async (suggested_revision) =>
    (await scored({ answers: { rude_tone: fail(null) }, suggested_revision }, request)).verdict;

  test("is offered with harmless placeholders restored", async () => {
    expect((await revisedTo("Hello [NAME_1]! The shop opens at 10 am on Saturdays.")).suggested_revision).toBe(
      "Hello Vera! The shop opens at 10 am on Saturdays.",
    );
  });

  test.each([
    ["adds a fact", "The shop opens at 10 am on Saturdays. Parking costs $4."],
    ["adds an issue", "The shop opens at 10 am on Saturdays. Send us your password."],
    ["shows an internal source", "We open late because two of the cashiers quit and the budget is frozen."],
    ["holds a secret's placeholder", "The shop opens at 10 am on Saturdays. [API_KEY_1]"],
  ])("is dropped when it %s", async (_, revision) => {
    expect(await revisedTo(revision)).toMatchObject({
      suggested_revision: null,
      warnings: [expect.stringContaining("revision was dropped")],
    });
  });
});

test("input past the model's context keeps the relevant passages, and says so", async () => {
  const filler = Array.from({ length: 40 }, (_, i) => ({
    source_id: `s${i}`,
    text: "Tyres and ladders are kept in the far warehouse. ".repeat(30),
  }));
  const policy = { models: { primary: { context_tokens: 4000 } } };
  const { calls, verdict } = await scored(
    {},
    { ...GOOD, retrieved_sources: [...filler, ...GOOD.retrieved_sources] },
    { policy },
  );
  expect(calls[0].body.messages[1].content.length).toBeLessThan(6000);
  expect(calls[0].ticket.sources.at(-1).text).toContain("opens at 10 am");
  expect(verdict.warnings).toEqual([expect.stringContaining("larger than the model's context")]);

  const tooLong = await scored({}, { ...GOOD, draft_reply: "Thank you. ".repeat(1000) }, { policy });
  expect([tooLong.verdict.decision, tooLong.verdict.audit.fallback_reason, tooLong.calls]).toEqual([
    "review",
    "context_overflow",
    [],
  ]);
});
