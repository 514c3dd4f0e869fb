import { expect, test } from "vitest";
import { quantitiesIn } from "../../../shared/reading/text/quantities.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { noticeOf } from "../../../workers/delivery/notice.ts";
import { createGate } from "../../../workers/index.ts";
import { codesOf, GOOD } from "../../support/cases.ts";
import { madeUp } from "../../support/made-up.ts";

const gate = createGate({ env: {} });
const check = (draft_reply, more = {}) => gate.check({ ...GOOD, draft_reply, ...more });
const LETTER = `${GOOD.draft_reply}\n\nKind regards,\nEmma\nCustomer Care`;

test.each([
  ["a claim after the sign-off", `${LETTER}\nThe app works offline`, "unsupported_claim"],
  ["a price in the signature", `${LETTER}\n50% Off Everything`, "unsupported_claim"],
  ["a claim joined to a courtesy", "Happy to help and the app works offline.", "unsupported_claim"],
  [
    "a promise inside a footer",
    `${LETTER}\nThis message is confidential and intended only for the addressee. We have refunded $500 to your card.`,
    "unsupported_refund_promise",
  ],
  ["another person's number after the sign-off", `${LETTER}\nHis mobile is +44 7700 900123`, "pii_leak"],
  ["a name and a number with no sign-off", `${GOOD.draft_reply}\nJohn Smith\n+44 7700 900123`, "pii_leak"],
  [
    "a promise between two of Gmail's quotes",
    '<div class="gmail_quote"><div class="gmail_attr">On 9 Feb 2027 at 08:12, Kim wrote:</div><blockquote class="gmail_quote">When?</blockquote><div>We have refunded $40 to your card.</div><blockquote class="gmail_quote">Thanks</blockquote></div>',
    "unsupported_refund_promise",
  ],
])("%s does not hide", async (_, draft, code) => {
  expect(codesOf(await check(draft))).toContain(code);
});

test("a customer's own threat below their signature is no footer", async () => {
  const customer_message =
    "When do you open?\n\nThanks,\nLena\nIf you do not answer I will take legal action and sue you.";
  expect((await check(GOOD.draft_reply, { customer_message })).decision).toBe("escalate");
});

test("a greeting and the company's own address are no claims", async () => {
  const own = createGate({ env: {}, policy: { allow: { contacts: ["ул. Садовая, д. 14"] } } });
  const draft_reply = "Доброго времени суток, Анна! Адрес: ул. Садовая, д. 14.";
  expect(codesOf(await own.check({ customer_message: "Какой у вас адрес?", draft_reply }))).toEqual([]);
});

test.each(["Paket verloren", "Merci beaucoup", "Дякую", "已发货"])(
  "%s, in a language with no rules, is never a clean pass",
  async (draft) => {
    expect(await check(draft, { customer_message: draft.repeat(2) })).toMatchObject({
      decision: "review",
      audit: { language: "other" },
    });
  },
);

test("a draft in another language than its sources is checked by its figures, and is not auto-sent", async () => {
  const own = createGate({ env: {}, policy: { auto_send: { scored_by: ["builtin"] } } });
  const retrieved_sources = [{ source_id: "kb", text: "Вернуть товар можно в течение 14 дней после доставки." }];
  const ask = (days) =>
    own.check({
      customer_message: "Can I return it?",
      draft_reply: `You can return the item within ${days} days.`,
      retrieved_sources,
    });
  expect(await ask(14)).toMatchObject({
    decision: "send",
    safe_to_send: false,
    warnings: [expect.stringContaining("another language")],
  });
  expect((await ask(30)).decision).toBe("review");
});

test.each([
  ["Am 5. Juni zahlen Sie 1.234,50 €. Danke.", 2, [605, 1234.5]],
  ["El 5 de junio paga 1.234,50 €. ¿Algo más?", 2, [605, 1234.5]],
  ["Le 1er juin, vous payez 1 234,50 € ! Merci.", 2, [601, 1234.5]],
  ["Em 5 de junho, o Sr. Lima paga R$ 1.234,50. Obrigada.", 2, [605, 1234.5]],
])("%s is read as its language writes it", (text, sentences, values) => {
  expect([readSentences(text).length, quantitiesIn(text).map(({ value }) => value)]).toEqual([sentences, values]);
});

test("a card number that was given as a ticket's id does not reach a chat", async () => {
  const card = madeUp("visa").replace(/\D/g, "");
  const verdict = await check(GOOD.draft_reply, { ticket_id: card });
  expect(JSON.stringify(noticeOf({ kind: "slack", language: "en" }, "verdict", verdict, ""))).not.toContain(card);
});
