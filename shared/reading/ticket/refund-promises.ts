import { memoized } from "../../basics/memoized.ts";
import { withWords } from "../languages/packs.ts";
import { around, clauseOf, isConditional, isHedged, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { type Match, packPhrases } from "../text/word-list.ts";

/** Says that money or its like has gone back. */
const REPORT = packPhrases("refund_promises.report");

/** Says that it will go back. */
const PROMISE = packPhrases("refund_promises.promise");

/** Says that it can go back. */
const OFFER = packPhrases("refund_promises.offer");

/** The word "refund" or "credit" is there, and what is sent or made is something else. */
const SOMETHING_ELSE = packPhrases("refund_promises.something_else");

/** A courtesy that looks like a condition. */
const POLITE_CONDITION = packPhrases("refund_promises.polite_condition");

const ASKS_TO_CONFIRM = packPhrases("refund_promises.asks_to_confirm");

const CONSENT_TO = packPhrases("refund_promises.consent_to");

export interface RefundStatement {
  sentence: Sentence;
  match: Match;
  /** A report says that it was done, a promise that it will be, and an offer that it can be or on what condition. */
  force: "report" | "promise" | "offer";
}

function statementIn(whole: Sentence, awaitsConsent: boolean): RefundStatement | undefined {
  for (const [force, words] of [
    ["promise", PROMISE],
    ["report", REPORT],
    ["offer", OFFER],
  ] as const) {
    for (const found of words.all(whole)) {
      const { sentence, match } = around(whole, found);
      const clause = clauseOf(sentence, match);
      const upToIt = { ...clause, tokens: clause.tokens.filter(({ end }) => end <= match.span[1]) };
      const isAside = SOMETHING_ELSE.all(sentence).some((other) => other.from < match.to && other.to > match.from);
      const opensWithCondition =
        isConditional(partOf(upToIt, 0, 3)) &&
        force === "report" &&
        !withWords(/^<refund_promises.after>$/).test(clause.tokens[0]?.word ?? "");
      if (isAside || opensWithCondition || isNegated(sentence, match) || (whole.isQuestion && force === "report"))
        continue;
      const isFuture =
        force !== "report" ||
        sentence.tokens
          .slice(Math.max(0, match.from - 2), match.to)
          .some(({ word }) => withWords(/<refund_promises.will_be>/).test(word));
      const polite = POLITE_CONDITION.all(whole);
      const withoutCourtesy = {
        ...whole,
        tokens: whole.tokens.filter((_, i) => !polite.some(({ from, to }) => i >= from && i < to)),
      };
      const isOffered =
        isFuture && (awaitsConsent || whole.isQuestion || isConditional(withoutCourtesy) || isHedged(upToIt));
      return {
        sentence: whole,
        match: found,
        force: isOffered || force === "offer" ? "offer" : isFuture ? "promise" : "report",
      };
    }
  }
  return undefined;
}

/** The sentences that report, promise or offer a refund or compensation. */
export const refundStatements = memoized((sentences: Sentence[]): RefundStatement[] => {
  const awaitsConsent = sentences.some((sentence) => ASKS_TO_CONFIRM.has(sentence) && CONSENT_TO.has(sentence));
  return sentences.flatMap((sentence) => statementIn(sentence, awaitsConsent) ?? []);
});
