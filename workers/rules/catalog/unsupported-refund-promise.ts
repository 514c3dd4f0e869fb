import { messageOf } from "../../../shared/messages/catalog.ts";
import { contentRoots, isConditional } from "../../../shared/reading/text/grammar.ts";
import { readSentences, type Sentence } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import { isSmallGoodwill } from "../../../shared/reading/ticket/goodwill.ts";
import { refundStatements } from "../../../shared/reading/ticket/refund-promises.ts";
import { fitsAmount, hasRefundTerms, refundsOf } from "../../../shared/reading/ticket/refund-records.ts";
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

export const unsupportedRefundPromise = defineRule({
  code: "unsupported_refund_promise",
  basis: "suspicion",
  why: "Money that was promised must be paid. Flags a refund or compensation that is reported or promised, when no record of this customer's bears it out. A refusal passes, and so does a conditional offer that a source's terms cover; one that no terms cover is high. `goodwill_limit` allows small credits.",
  message: messageOf("unsupported_refund_promise.message"),
  fix: messageOf("unsupported_refund_promise.fix"),
  find({ draft, ticket, profile }) {
    const statements = refundStatements(draft.body).filter(
      ({ sentence }) => !isSmallGoodwill(sentence, profile.goodwill_limit),
    );
    if (statements.length === 0) return [];
    const refunds = refundsOf(ticket);
    return statements.flatMap(({ sentence, force }): Finding[] => {
      const bearing = refunds.filter(
        ({ state }) => state === "done" || (state === "under_way" && STILL_GOING.has(sentence)),
      );
      if (bearing.length > 0 && (force === "offer" || fitsAmount(sentence.text, bearing))) return [];
      if (force === "promise" && retellsSource(sentence, ticket)) return [];
      const isContradicted =
        force === "report" && refunds.length > 0 && refunds.every(({ state, isTold }) => state === "failed" && isTold);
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
