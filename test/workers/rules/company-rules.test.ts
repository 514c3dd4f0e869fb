import { expect, test } from "vitest";
import { loadConfig } from "../../../shared/policy/config.ts";
import { createGate } from "../../../workers/index.ts";
import { GOOD } from "../../support/cases.ts";
import { fleetEnv, runRoles } from "../../support/fleet.ts";
import { judged } from "../../support/provider.ts";
import { signedIn } from "../../support/review.ts";

const company_rules = [
  {
    id: "estimated_dates",
    when: { has: "date", words: ["arrive*", "deliver*", "достав*"] },
    unless: { words: ["estimated", "ориентировочн*"] },
    message: "Say that a delivery date is estimated.",
  },
  { id: "big_discount", when: { has: "percent", over: 10, words: ["discount", "off", "скидк*"] }, needs: "lead" },
  { id: "large_credit", when: { has: "amount", over: 50, words: ["store credit"] }, severity: "low" },
  { id: "too_soon", when: { has: "duration", under: 2, words: ["repair*"] } },
  { id: "bare_link", when: { has: "link" }, unless: { words: ["help centre"] } },
  { id: "typed_signs", when: { words: ["no, never | ever?"] } },
];
const gate = createGate({ env: {}, policy: { company_rules } });
const brokenBy = async (draft_reply) =>
  (await gate.check({ ...GOOD, draft_reply })).issues.filter(({ code }) => company_rules.some(({ id }) => id === code));

test.each([
  ["Hello. Your parcel arrives on 14 March. Bye.", "estimated_dates", "Your parcel arrives on 14 March."],
  ["<p>It will be <b>delivered</b> on Friday.</p>", "estimated_dates"],
  ["Доставим завтра.", "estimated_dates"],
  ["Times are estimated. It arrives on 14 March.", "estimated_dates"],
  ["Take 15% off your next order.", "big_discount"],
  ["Дадим скидку 20 процентов.", "big_discount"],
  ["We can add $1,200 of store credit.", "large_credit"],
  ...["5000 CHF", "AED 5000", "₹5000", "5000 ₸", "5000 zł", "5000 тенге"].map((sum) => [
    `We can add ${sum} of store credit.`,
    "large_credit",
  ]),
  ["It will arrive on the 15th.", "estimated_dates"],
  ["Заказ доставят 15.12, ждите.", "estimated_dates"],
  ["Доставим 5-го числа.", "estimated_dates"],
  ["5 дек. мы доставим заказ.", "estimated_dates"],
  ["The repair takes 24 hours.", "too_soon"],
  ["See https://example.com/a for more.", "bare_link"],
  ["No. Wait: no never ever.", "typed_signs"],
])("%s breaks %s", async (draft, code, evidence = expect.any(String)) => {
  expect(await brokenBy(draft)).toMatchObject([{ code, evidence, basis: "proof" }]);
});

test.each([
  "The estimated delivery date is 14 March.",
  "Ориентировочная дата доставки — 14 марта.",
  "It arrives by courier. We open on 14 March.",
  "Take 10% off your next order.",
  "The office is 50% full.",
  "We can add $50 of store credit.",
  "The repair takes two weeks.",
  "Our help centre is at https://example.com/a.",
  "No, thanks.",
  "Доставим 5 дек. ориентировочно.",
  "Доставка стоит 15.12 евро.",
  "It is delivered on the 3rd floor.",
  "Try 500 all store credit codes.",
  "Noted.\n\n> It arrives on 14 March.",
])("%s breaks no rule", async (draft) => expect(await brokenBy(draft)).toEqual([]));

test("a model that approves everything clears no company rule", async () => {
  const { verdict } = await judged(
    { ...GOOD, draft_reply: "It arrives on 14 March." },
    {},
    { policy: { company_rules } },
  );
  expect(verdict).toMatchObject({
    safe_to_send: false,
    issues: expect.arrayContaining([
      expect.objectContaining({ code: "estimated_dates", message: company_rules[0].message }),
    ]),
  });
});

test.each([
  [{ id: "dates", when: { has: "dates" } }, /rule "dates", when.has must be one of: date, amount/],
  [{ id: "dates", if: {}, when: { has: "date" } }, /rule "dates".*no setting named if/],
  [{ when: { has: "date" } }, /rule number 1, id is missing/],
  [{ id: "dates", when: {} }, /rule "dates".*needs words/],
  [{ id: "dates", when: { has: "date" }, unless: { words: [] } }, /rule "dates".*"unless" part/],
  [{ id: "dates", when: { has: "date", over: 3 } }, /rule "dates".*limit/],
  [{ id: "sums", when: { has: "amount", over: 9, under: 3 } }, /rule "sums".*no number/],
  [{ id: "stars", when: { words: ["a*"] } }, /rule "stars".*"a\*"/],
  [{ id: "Big discount", when: { words: ["off"] } }, /rule "Big discount".*Latin letters/],
  [{ id: "rude_tone", when: { words: ["off"] } }, /rule "rude_tone".*taken/],
])("a mistake in a rule names it (%#)", (rule, message) => {
  for (const policy of [{ company_rules: [rule] }, { profiles: { shop: { company_rules: [rule] } } }])
    expect(() => loadConfig({ env: {}, policy })).toThrow(message);
});

test("a rule that needs a lead holds the draft at any severity, and only a lead can approve it or an edit that breaks it", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { company_rules, severities: { big_discount: "low" } } });
  const draft_reply = "Take 15% off your next order.";
  const offer = await fleet.check({
    customer_message: "Any offers?",
    draft_reply,
    retrieved_sources: [{ source_id: "offers", text: draft_reply }],
  });
  expect(offer).toMatchObject({ decision: "review", issues: [{ code: "big_discount", needs: "lead" }] });
  const [reviewer, lead] = [await signedIn(fleet), await signedIn(fleet, "lena", "lead")];
  for (const [id, action] of [
    [offer.check_id, "approve"],
    [(await fleet.check(GOOD)).check_id, { action: "edit", text: draft_reply }],
  ]) {
    expect(await reviewer.act(id, action)).toMatchObject({ status: 403, body: { code: "rule_needs_lead" } });
    expect((await lead.act(id, action)).body.safe_to_send).toBe(true);
  }
});
