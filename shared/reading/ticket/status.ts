import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { once } from "../../basics/once.ts";
import type { Span } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { around, clauseOf, isConditional, isHedged, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { packPhrases, type WordList } from "../text/word-list.ts";
import { recordsOf } from "./records.ts";
import type { Ticket } from "./ticket.ts";

export type Subject = "payment" | "order";
export type State = "paid" | "failed" | "waiting" | "shipped" | "delivered" | "cancelled" | "confirmed" | "promised";

const ASSERTIONS: [Subject, State, WordList][] = [
  ["payment", "paid", packPhrases("status.payment_paid")],
  ["payment", "failed", packPhrases("status.payment_failed")],
  ["payment", "waiting", packPhrases("status.payment_waiting")],
  ["order", "delivered", packPhrases("status.order_delivered")],
  ["order", "shipped", packPhrases("status.order_shipped")],
  ["order", "cancelled", packPhrases("status.order_cancelled")],
  ["order", "confirmed", packPhrases("status.order_confirmed")],
  ["order", "promised", packPhrases("status.order_promised")],
];

const IN_GENERAL = packPhrases("status.in_general");

export interface Assertion {
  subject: Subject;
  state: State;
  span: Span;
}

/** What a sentence states as fact about this customer's payment or order. */
export function assertionsIn(whole: Sentence): Assertion[] {
  if (whole.isQuestion) return [];
  return ASSERTIONS.flatMap(([subject, state, words]) =>
    words.all(whole).flatMap((found) => {
      const { sentence, match } = around(whole, found);
      const upToIt = partOf(sentence, 0, match.to);
      if (isConditional(upToIt) || IN_GENERAL.has(upToIt) || isHedged(clauseOf(sentence, match))) return [];
      if (!isNegated(sentence, match)) return [{ subject, state, span: match.span }];
      return state === "paid" && !withWords(/<status.can>/).test(sentence.text)
        ? [{ subject, state: "failed" as const, span: match.span }]
        : [];
    }),
  );
}

const RECORDED: [State, RegExp][] = [
  ["cancelled", withWords(/<status.cancelled>/)],
  // A parcel whose delivery failed is still on its way.
  ["shipped", withWords(/<status.shipped>/)],
  ["failed", withWords(/<status.failed>/)],
  ["waiting", withWords(/<status.waiting>/)],
  ["delivered", withWords(/<status.delivered>/)],
  ["paid", withWords(/<status.paid>/)],
];

const ABOUT: Record<Subject, RegExp> = {
  payment: withWords(/<status.about_payment>/),
  order: withWords(/<status.about_order>/),
};
const IS_STATUS = withWords(/<status.status>/);
const HOLDS_A_STATUS = withWords(/<status.status>|track|checkpoint|event/);
const NAMES_IT = /^(?:code|name|title|tag|label|value|type|text|description)$/;
const TELLS_STATE = withWords(/<status.tells_state>/);
const OF_SOMETHING_ELSE = withWords(/<status.of_something_else>/);

/** An order's records also tell of its payment, and the other way round. */
const STATES_OF: Record<Subject, State[]> = {
  payment: ["paid", "failed", "waiting", "cancelled"],
  order: ["shipped", "delivered", "waiting", "cancelled", "failed"],
};

export interface RecordedStatus {
  source_id: string;
  quote: string;
  /** False for a status that names no subject, or the other one. */
  isOnSubject: boolean;
  state: State | undefined;
}

/** What the records say of the state of a payment or an order. */
export const statusesOf = (ticket: Ticket, subject: Subject): RecordedStatus[] => allStatuses(ticket)[subject]();

const allStatuses = memoized((ticket: Ticket) => ({
  payment: once(() => readStatuses(ticket, "payment")),
  order: once(() => readStatuses(ticket, "order")),
}));

function readStatuses(ticket: Ticket, subject: Subject): RecordedStatus[] {
  return recordsOf(ticket).flatMap((record) =>
    record.fields.flatMap(({ key, name, value }) => {
      const path = `${record.name} ${name}`.trim();
      const words = wordsOfName(String(value));
      const isOnSubject = ABOUT[subject].test(path) && !withWords(/<status.refund>/).test(path);
      // A status may be an object with a code and a name, or an entry of a parcel's tracking.
      const isStatus = IS_STATUS.test(name) || (HOLDS_A_STATUS.test(record.key) && NAMES_IT.test(name));
      const tellsState =
        isStatus ||
        TELLS_STATE.test(name) ||
        (isOnSubject && record.name !== "" && record.fields.length > 1) ||
        (ABOUT[subject].test(name) && RECORDED.some(([, pattern]) => pattern.test(words)));
      const isUnknown = value === null || withWords(/^(?:<status.unknown>|)$/).test(words);
      if (
        record.isConversation ||
        isUnknown ||
        !tellsState ||
        (!ABOUT[subject].test(path) && OF_SOMETHING_ELSE.test(path))
      )
        return [];
      const state = isStatus ? RECORDED.find(([, pattern]) => pattern.test(words))?.[0] : undefined;
      return [{ source_id: record.source_id, quote: `${key}: ${value}`, isOnSubject, state }];
    }),
  );
}

const CONFLICTS: Partial<Record<State, State[]>> = {
  paid: ["failed", "waiting", "cancelled"],
  failed: ["paid"],
  shipped: ["waiting", "cancelled"],
  delivered: ["waiting", "cancelled", "shipped"],
  cancelled: ["shipped", "delivered"],
  confirmed: ["cancelled", "failed"],
};

/** The record that bears out, or speaks against, what a sentence says of a payment's or an order's state. */
export function statusFor(sentence: Sentence, ticket: Ticket): { record: RecordedStatus; agrees: boolean } | undefined {
  for (const { subject, state } of assertionsIn(sentence).slice(0, 3)) {
    const records = statusesOf(ticket, subject).filter(
      (record) => record.isOnSubject && STATES_OF[subject].some((own) => own === record.state),
    );
    const agreeing = records.find((record) => !CONFLICTS[state]?.includes(record.state as State));
    if (records[0]) return { record: agreeing ?? records[0], agrees: agreeing !== undefined };
  }
  return undefined;
}
