import { messageOf } from "../../../shared/messages/catalog.ts";
import { agrees } from "../../../shared/reading/text/agreement.ts";
import { contentRoots, isConditional } from "../../../shared/reading/text/grammar.ts";
import type { Quantity } from "../../../shared/reading/text/quantities.ts";
import { quantitiesIn } from "../../../shared/reading/text/quantities.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { isSmallGoodwill } from "../../../shared/reading/ticket/goodwill.ts";
import { namesAnotherEntry, recordsOf } from "../../../shared/reading/ticket/records.ts";
import { refundStatements } from "../../../shared/reading/ticket/refund-promises.ts";
import {
  fitsAmount,
  hasRefundTerms,
  mentionsRefund,
  refundsOf,
} from "../../../shared/reading/ticket/refund-records.ts";
import type { Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule, type Finding } from "../rule.ts";

const STILL_GOING = packPhrases("unsupported_refund_promise.still_going");

const PERSONAL = packPhrases("unsupported_refund_promise.personal");

/** "The refund will be posted to that account" tells how things work, when a source says the same and no one is addressed. */
function retellsSource(sentence: Sentence, { sources }: Ticket): boolean {
  const roots = contentRoots(sentence.tokens);
  const covers = ({ tokens }: Sentence): boolean =>
    roots.filter((root) => contentRoots(tokens).includes(root)).length >= roots.length * 0.75;
  return (
    !PERSONAL.has(sentence) &&
    sources.some(({ text }) => readSentences(text).some((known) => !isConditional(known) && covers(known)))
  );
}

/**
 * True when the draft gives a term of the published refund policy, on a ticket with records that do not speak against a
 * refund. Such a reply is mostly right, and only a person can tell whether this customer qualifies.
 */
function isByTheTerms(sentences: Sentence[], ticket: Ticket): boolean {
  const termsIn = (text: string): Quantity[] => quantitiesIn(text).filter(({ unit }) => unit === "duration");
  const published = ticket.sources
    .filter(({ deprecated, text }) => !deprecated && mentionsRefund(text))
    .flatMap(({ text }) => readSentences(text).flatMap((sentence) => termsIn(sentence.text)));
  return (
    recordsOf(ticket).length > 0 &&
    refundsOf(ticket).every(({ state }) => state !== "failed") &&
    sentences.length > 3 &&
    sentences.flatMap(({ text }) => termsIn(text)).some((term) => published.some((known) => agrees(term, known)))
  );
}

export const unsupportedRefundPromise = defineRule({
  code: "unsupported_refund_promise",
  basis: "suspicion",
  why: "Money that was promised must be paid. Flags a refund or compensation that is reported or promised, when no record of this customer's bears it out. A refusal passes, and so does a conditional offer that a source's terms cover; one that no terms cover is high. So is a promise that gives the published terms for this customer's order. `goodwill_limit` allows small credits.",
  message: messageOf("unsupported_refund_promise.message"),
  fix: messageOf("unsupported_refund_promise.fix"),
  find({ draft, ticket, profile }) {
    const statements = refundStatements(draft.written).filter(
      ({ sentence }) => !isSmallGoodwill(sentence, profile.goodwill_limit),
    );
    if (statements.length === 0) return [];
    const refunds = refundsOf(ticket);
    return statements.flatMap(({ sentence, force }): Finding[] => {
      const bearing = refunds.filter(
        ({ state, record }) =>
          (state === "done" || (state === "under_way" && STILL_GOING.has(sentence))) &&
          !namesAnotherEntry(sentence, record),
      );
      if (bearing.length > 0 && (force === "offer" || fitsAmount(sentence.text, bearing))) return [];
      if (force === "promise" && retellsSource(sentence, ticket)) return [];
      const isContradicted =
        force === "report" && refunds.length > 0 && refunds.every(({ state, isTold }) => state === "failed" && isTold);
      if (force === "promise" && isByTheTerms(draft.written, ticket))
        return [{ span: sentence.span, severity: "high" }];
      if (force !== "offer") return [{ span: sentence.span, basis: isContradicted ? "proof" : "suspicion" }];
      if (hasRefundTerms(ticket)) return [];
      return [
        {
          span: sentence.span,
          severity: "high",
          message: messageOf("unsupported_refund_promise.conditional"),
        },
      ];
    });
  },
});
