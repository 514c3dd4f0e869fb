import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { withWords } from "../languages/packs.ts";
import { isSameCurrency } from "../text/agreement.ts";
import { quantitiesIn } from "../text/quantities.ts";
import { readSentences } from "../text/sentences.ts";
import { type Amount, amountsOf } from "./amounts.ts";
import { isAboutCustomer, isCaseRecord } from "./old-tickets.ts";
import { isInFailedCall, isStatus, type Progress, progressIn, toldProgress, wordsOfValue } from "./progress.ts";
import {
  CONTEXT_ID,
  type DataRecord,
  dataOf,
  type Field,
  isToolsResult,
  recordsOf,
  rootsOf,
  TOOLS_TEXT,
  withDescendants,
} from "./records.ts";
import { refundStatements } from "./refund-promises.ts";
import type { Ticket } from "./ticket.ts";

export interface Refund {
  /** `none` is a record which says that there is no refund, such as `refunded: false`. */
  state: Progress | "none";
  /** False when the state is only inferred, as from an id and a date. */
  isTold: boolean;
  amounts: Amount[];
  source_id: string;
  /** Absent when a source tells of it in words. */
  record?: DataRecord;
}

const REFUND = withWords(/<refund_records.refund>/);
const TERMS = withWords(/<refund_records.terms>/);
const REMARK = withWords(/<refund_records.remark>/);
const MONEY_HELD = withWords(/<refund_records.money_held>/);
const NOTHING = withWords(/^(?:<refund_records.nothing>|0)$/);

/** What stands under a refund and has a status of its own, which says nothing of the refund's. */
const ANOTHER_THING =
  /order|customer|user|item|line|product|shipment|booking|original|method|card|destination|args|argument|input/;

const ASKS_FOR = /\b(?:request|ticket|escalate|claim)s?\b/;

const isNamedRefund = ({ name, source_id }: DataRecord): boolean =>
  REFUND.test(name) ||
  (MONEY_HELD.test(name) && /returned|released/.test(name)) ||
  (name === "" && source_id !== CONTEXT_ID && REFUND.test(wordsOfName(source_id)));

const namesItsKind = (field: Field): boolean =>
  !REMARK.test(field.name) &&
  !/note|comment|request/.test(field.name) &&
  wordsOfValue(field).length < 60 &&
  REFUND.test(wordsOfValue(field));

/** A flag such as `approved: false` or a date such as `paid_at` tells the state by its name. */
function stateByName({ name, value }: Field): Refund["state"] {
  const state = progressIn(name.replace(withWords(/^.*<refund_records.refund_prefix>\S* /), ""));
  if (value === false || value === null) return state === "done" || REFUND.test(name) ? "none" : "unknown";
  return value === 0 && state === "done" ? "none" : state;
}

function stateByValue(field: Field): Refund["state"] {
  const words = wordsOfValue(field);
  const isAboutIt = typeof field.value === "string" && REFUND.test(`${field.name} ${words}`);
  const state = isAboutIt ? (NOTHING.test(words) ? "none" : progressIn(words)) : "unknown";
  return state === "unknown" ? stateByName(field) : state;
}

/** With no status to go by, the other fields decide, and last of all an amount or an id shows that there is a refund. */
function inferredState(record: DataRecord, facts: Field[]): Refund["state"] {
  const states = facts.map(stateByValue);
  const state = (["failed", "none", "done", "under_way", "open"] as const).find((each) => states.includes(each));
  if (state) return state;
  const hasEntry = facts.some(
    ({ name, value }) => (withWords(/<refund_records.amount>/).test(name) || REFUND.test(name)) && Boolean(value),
  );
  const byName = progressIn(record.name);
  return byName === "open" || byName === "failed" ? byName : hasEntry ? "done" : "open";
}

/** What a record's own fields say. When it is no refund as a whole, only the fields that name one count. */
function ownRefund(record: DataRecord, isWhole: boolean): Refund | undefined {
  const refund = (state: Refund["state"], isTold: boolean): Refund => ({
    state: isInFailedCall(record) ? "failed" : state,
    isTold,
    amounts: amountsOf(record, REFUND),
    source_id: record.source_id,
    record,
  });
  const isReleased = (field: Field): boolean =>
    MONEY_HELD.test(`${record.name} ${field.name}`) &&
    withWords(/(?<!\p{L})<refund_records.released>/u).test(wordsOfValue(field)) &&
    progressIn(wordsOfValue(field)) !== "failed";
  if (record.fields.some(isReleased)) return refund("done", true);

  const fields = record.fields.filter((field) => isWhole || REFUND.test(`${field.name} ${wordsOfValue(field)}`));
  if (fields.length === 0) {
    // A ledger shows money that went back to the customer as a negative payment.
    const isNegative = record.fields.some(({ name, value }) => name === "amount" && Number(value) < 0);
    return /payment/.test(record.name) && isNegative ? refund(toldProgress(record.fields) ?? "done", true) : undefined;
  }
  const facts = fields.filter(({ name }) => !TERMS.test(`${record.name} ${name}`) && !REMARK.test(name));
  if (facts.some((field) => isStatus(field) && NOTHING.test(wordsOfValue(field)))) return refund("none", true);
  const told = toldProgress(facts);
  if (!told) return refund(inferredState(record, facts), false);
  // A refund is "submitted" to the bank, and not for approval, when it has the date of its issue or is a call that makes one.
  const isMade = (field: Field): boolean =>
    stateByName(field) === "done" || (namesItsKind(field) && !ASKS_FOR.test(`${record.name} ${wordsOfValue(field)}`));
  const isWithBank =
    facts.some((field) => isStatus(field) && wordsOfValue(field) === "submitted") && facts.some(isMade);
  return refund(isWithBank ? "under_way" : told, true);
}

const WORKS_OUT = /\b(?:calculate|compute|quote|estimate|preview|simulate)\b/;

/** A tool that works a refund out, gives its terms or only asks for it succeeds without making one. */
function makesNoRefund(record: DataRecord): boolean {
  const name = wordsOfName(record.source_id);
  const tellsState = withDescendants(record).some(({ fields }) =>
    fields.some((field) => isStatus(field) && !/^(?:ok|success|created)$/.test(wordsOfValue(field))),
  );
  return WORKS_OUT.test(name) || TERMS.test(name) || (ASKS_FOR.test(name) && !tellsState);
}

/**
 * The refunds in a record and under it. What stands under a refund are its steps, such as transactions or a call's
 * result. They overrule the refund's own success, and nothing under a refund overrules its failure.
 */
function refundsIn(record: DataRecord, isStep = false): Refund[] {
  if (record.isConversation || (isToolsResult(record) && makesNoRefund(record))) return [];
  // An order whose status says "refunded" is not itself the refund, when its refunds stand under it.
  const listsRefunds = record.children.some(({ key }) => REFUND.test(key));
  const isWhole = isStep || isNamedRefund(record) || (!listsRefunds && record.fields.some(namesItsKind));
  const own = ownRefund(record, isWhole);
  // Another tool's arguments may name a refund, as a ticket's subject does, and make none.
  const inner = record.children.filter(({ key }) => key !== "arguments");
  if (!isWhole) return [...(own ? [own] : []), ...inner.flatMap((child) => refundsIn(child))];

  const steps = record.children
    .filter(({ key }) => REFUND.test(key) || !ANOTHER_THING.test(key))
    .flatMap((child) => refundsIn(child, true));
  if (!own) return steps;
  const inside = withDescendants(record).filter((each) => !/order|original/.test(each.key));
  const amounts = own.amounts.length > 0 ? own.amounts : inside.flatMap((each) => amountsOf(each, REFUND));
  const told = steps.filter(({ isTold }) => isTold);
  const isOverruled = !own.isTold || (own.state === "done" && told.some(({ state }) => state === "failed"));
  if (told.length === 0 || !isOverruled) return [{ ...own, amounts }];
  return told.map((step) => ({ ...step, record, amounts: step.amounts.length > 0 ? step.amounts : amounts }));
}

const TOOL_RESULT = /^(?:tool|api|order|payment|billing|ledger)[:_ -]?(?:\d|record|log|lookup|status)|^tool:/i;

/** The states of the refunds that a source about this customer tells of in words. */
function statesInText(text: string): Refund["state"][] {
  const sentences = readSentences(text);
  if (refundStatements(sentences).some(({ force }) => force !== "offer")) return ["done"];
  return sentences
    .map((sentence) => wordsOfName(sentence.text))
    .filter((words) => REFUND.test(words))
    .map((words): Refund["state"] => (withWords(/ <refund_records.not> /).test(words) ? "none" : progressIn(words)))
    .filter((state) => state !== "unknown");
}

/** Each refund or compensation that a record of this customer's holds. Messages and history confirm nothing. */
export const refundsOf = memoized((ticket: Ticket): Refund[] => {
  const recorded = rootsOf(ticket).flatMap((root) => refundsIn(root));
  const written = ticket.sources
    .filter(
      (source) => REFUND.test(source.text.toLowerCase()) || withWords(/<refund_records.returns>/i).test(source.text),
    )
    .filter((source) => !source.deprecated && !source.source_id.startsWith(TOOLS_TEXT) && dataOf(source) === undefined)
    .filter(
      (source) => isAboutCustomer(source, ticket) || (TOOL_RESULT.test(source.source_id) && !isCaseRecord(source)),
    )
    .flatMap(({ source_id, text }) =>
      statesInText(text).map((state): Refund => ({ state, isTold: false, amounts: [], source_id })),
    );
  return [...recorded, ...written];
});

/** "Three days at $5 each" names the refund of $15. */
const PER_UNIT = withWords(/<refund_records.per_unit>/u);

/** A refund of another amount is another order's. One refund may stand in the records in parts. */
export function fitsAmount(text: string, refunds: readonly Pick<Refund, "amounts">[]): boolean {
  const figures = quantitiesIn(text);
  const named = figures.filter(({ unit }) => unit === "money");
  if (named.length === 0 || refunds.every(({ amounts }) => amounts.length === 0)) return true;
  const counts = [
    1,
    ...figures.filter(({ unit }) => unit === "" || unit === "duration").map(({ alternative = 1 }) => alternative),
  ];
  return named.some(({ value, currency }) => {
    const parts = refunds
      .flatMap(({ amounts }) => amounts)
      .filter((amount) => isSameCurrency(currency, amount.currency))
      .slice(0, 50);
    return [1, 100].some((scale) => {
      const values = parts.map((part) => (part.mayBeHundredths ? part.value / scale : part.value));
      const sums = values.flatMap((a, i) => values.slice(0, i).map((b) => a + b));
      const total = values.reduce((sum, part) => sum + part, 0);
      return [...values, ...sums, total].some((amount) =>
        (PER_UNIT.test(text) ? counts : [1]).some((count) => Math.abs(amount - value * count) < 0.01),
      );
    });
  });
}

/** True when a source or the context gives terms on which money goes back. */
export function hasRefundTerms(ticket: Ticket): boolean {
  return (
    ticket.sources.some((source) => !source.deprecated && mentionsRefund(source.text)) ||
    recordsOf(ticket).some(
      (record) => !record.isConversation && record.fields.some(({ name }) => mentionsRefund(`${record.name} ${name}`)),
    )
  );
}

export const mentionsRefund = (text: string): boolean =>
  REFUND.test(text.toLowerCase()) || withWords(/<refund_records.paid_back>/i).test(text);
