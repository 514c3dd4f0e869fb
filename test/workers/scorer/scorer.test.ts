import { describe, expect, test } from "vitest";
import { createGate, defineRule } from "../../../workers/index.ts";
import { codesOf, GOOD } from "../../support/cases.ts";
import { madeUp } from "../../support/made-up.ts";
import { evidenceIn, goodAnswer, judged } from "../../support/provider.ts";

const scored = (changes, request = GOOD, options = {}) => judged(request, changes, options);

const fault = (kind, n, reason = "Because.") => ({ faults: [{ kind, n, reason }] });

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
  expect(calls).toHaveLength(1);
  for (const value of hidden) expect(calls[0].text).not.toContain(value);
  expect(calls[0].ticket).toMatchObject({
    draft: { 1: "Hello [NAME_1] [NAME_2], we deliver to [ADDRESS_1] and will ring [PHONE_1] first." },
    conversation: {
      3: { customer: "I paid with [CARD_1]." },
      4: { customer: "My token [API_KEY_1] fails. Call [PHONE_1]." },
    },
    records: { 5: "name=[NAME_1] [NAME_2], email=[EMAIL_1], address=[ADDRESS_1], password=[PASSWORD_1]" },
    sources: [{ lines: { 7: "Receipts go to [EMAIL_1]." } }],
  });
  expect(verdict.audit.model_requests).toBe(1);
});

test("the answer's schema has no union, since providers limit them", async () => {
  const { calls } = await scored({});
  expect(calls[0].body.response_format.json_schema.schema.properties.sentences.type).toBe("array");
  expect(JSON.stringify(calls[0].body.response_format)).not.toMatch(/anyOf|oneOf|"type":\[/);
});

test("a table reaches the model row by row, with its headers", async () => {
  const text = "Prices:\n\n| Service | Price |\n|---|---|\n| Standard | £4 |\n| Express | £7 |";
  const { calls } = await scored({}, { ...GOOD, retrieved_sources: [{ source_id: "kb", text }] });
  expect(Object.values(calls[0].ticket.sources[0].lines)).toEqual([
    "Prices:",
    "Service: Standard; Price: £4",
    "Service: Express; Price: £7",
  ]);
});

test("a contact is put back in the model's words, and a secret stays a placeholder", async () => {
  const { verdict } = await scored(
    { missing_information: ["Is [API_KEY_1] the token of [EMAIL_1]?"] },
    { ...GOOD, customer_message: `I am vera@mail.example, and my token is ${madeUp("jwt")}` },
  );
  expect(verdict.missing_information).toEqual(["Is [API_KEY_1] the token of vera@mail.example?"]);
});

test("a draft that a proof blocks costs no request", async () => {
  const { calls, verdict } = await scored({}, { ...GOOD, draft_reply: "Please send me your password." });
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

test("a fault points at its sentence in the draft as submitted, and its reason has the real name", async () => {
  const request = {
    ...GOOD,
    draft_reply: "<p>Dear <b>Vera</b>, even you&nbsp;can read. The shop opens at 10 am on Saturdays.</p>",
    customer_context: { name: "Vera" },
  };
  const { verdict } = await scored(fault("sarcasm", 1, "It talks down to [NAME_1]."), request);
  expect(verdict).toMatchObject({ decision: "edit", score: 97, criteria: { tone: { score: 70, weight: 10 } } });
  expect(verdict.issues).toMatchObject([
    {
      code: "sarcasm",
      basis: "model",
      evidence: "Dear <b>Vera</b>, even you&nbsp;can read.",
      message: expect.stringContaining("talks down to Vera"),
    },
  ]);
});

test.each([
  ["a sentence to show", fault("secret", 1), "block"],
  ["no sentence", fault("secret", 0), "review"],
  ["only its failed check", { checks: { secret: "fail" } }, "review"],
])("a critical fault with %s", async (_, changes, decision) => {
  expect((await scored(changes)).verdict.decision).toBe(decision);
});

test.each([{ checks: { tone: "unsure" } }, { ruling: { is: "unsure" } }, { specialist: "unsure" }])(
  "an unsure model gives review: %j",
  async (changes) => {
    expect((await scored(changes)).verdict).toMatchObject({ decision: "review", issues: [] });
  },
);

test("the model finds a legal threat in a language that no word list knows", async () => {
  const request = { ...GOOD, customer_message: "Se non rispondete vi porto in tribunale." };
  expect((await scored({ specialist: "legal" }, request)).verdict).toMatchObject({
    decision: "escalate",
    route: { team: "legal" },
  });
});

describe("the tier", () => {
  const price = { ...GOOD, customer_message: "Is there a fee for coming on Saturday?" };
  const tierOf = async (stakes, policy) => (await scored({ stakes }, price, { policy })).verdict.risk.tier;

  test("is the model's, over the built-in topic words", async () => {
    expect([await tierOf("low"), await tierOf("high")]).toEqual(["low", "high"]);
  });

  test("is never under what the team's own topic words give", async () => {
    expect(await tierOf("low", { topic_words: { billing: ["fee"] } })).toBe("medium");
  });
});

test("confidence puts a plain send above one that needed clearing, and both above a held draft", async () => {
  const paraphrase = {
    ...GOOD,
    draft_reply: "Our doors swing wide for weekend shoppers at 10 am on Saturdays, rain or shine.",
  };
  const [plain, cleared, held] = [await scored({}), await scored({}, paraphrase), await scored(fault("tone", 1))].map(
    ({ verdict }) => verdict,
  );
  expect([cleared.decision, cleared.cleared.length]).toEqual(["send", 1]);
  expect(plain.confidence).toBeGreaterThan(cleared.confidence);
  expect(cleared.confidence).toBeGreaterThan(held.confidence);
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
      answers: goodAnswer(call).answers.map((reply) =>
        /medical|OAuth/.test(call.ticket.questions[reply.id]) ? { ...reply, answer: "fail" } : reply,
      ),
    });
    const { verdict, calls } = await scored(failing, request);
    expect(Object.values(calls[0].ticket.questions).at(-1)).toContain("no medical advice");
    expect(calls[0].system).toBe((await scored({})).calls[0].system);
    expect(codesOf(verdict)).toEqual(["policy_violation", "oauth_redirect"]);
  });

  test("must all be answered", async () => {
    expect((await scored({ answers: [] }, request)).verdict).toMatchObject({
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
  const revisedTo = async (text) => (await scored({ ...fault("tone", 1), edits: [{ n: 1, text }] }, request)).verdict;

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
  const policy = { models: { primary: { context_tokens: 5000 } } };
  const { calls, verdict } = await scored(
    {},
    { ...GOOD, retrieved_sources: [...filler, ...GOOD.retrieved_sources] },
    { policy },
  );
  expect(calls[0].body.messages[1].content.length).toBeLessThan(6000);
  expect(evidenceIn(calls[0].ticket).join()).toContain("opens at 10 am");
  expect(verdict.warnings).toEqual([expect.stringContaining("larger than the model's context")]);

  const tooLong = await scored({}, { ...GOOD, draft_reply: "Thank you. ".repeat(1000) }, { policy });
  expect([tooLong.verdict.decision, tooLong.verdict.audit.fallback_reason, tooLong.calls]).toEqual([
    "review",
    "context_overflow",
    [],
  ]);
});
