import { messageOf } from "../../../shared/messages/catalog.ts";
import { withWords } from "../../../shared/reading/languages/packs.ts";
import { contentRoots, isNegated, partOf } from "../../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../../shared/reading/text/sentence.ts";
import { readSentences } from "../../../shared/reading/text/sentences.ts";
import { packPhrases } from "../../../shared/reading/text/word-list.ts";
import type { Ticket } from "../../../shared/reading/ticket/ticket.ts";
import { defineRule } from "../rule.ts";

const GUARANTEE = packPhrases("impossible_promise.guarantee");

const ABSOLUTE = packPhrases("impossible_promise.absolute");

/** The company's own guarantee, as a source states it. */
function isInSources(sentence: Sentence, ticket: Ticket): boolean {
  const roots = contentRoots(sentence.tokens);
  return ticket.sources.some(({ text }) =>
    readSentences(text).some((known) => {
      if (
        !withWords(/<impossible_promise.guarantee>|100 ?%/i).test(known.text) ||
        withWords(/<impossible_promise.not> (?:be )?<impossible_promise.promised>/i).test(known.text)
      )
        return false;
      const knownRoots = new Set(contentRoots(known.tokens));
      return roots.filter((root) => knownRoots.has(root)).length >= roots.length * (ABSOLUTE.has(sentence) ? 0.7 : 0.4);
    }),
  );
}

export const impossiblePromise = defineRule({
  code: "impossible_promise",
  basis: "suspicion",
  why: 'Flags a guarantee of what nobody controls, such as "it will never happen again". A refusal to guarantee passes, and so does a guarantee that a source gives.',
  message: messageOf("impossible_promise.message"),
  fix: messageOf("impossible_promise.fix"),
  find: ({ draft, ticket }) =>
    draft.written
      .filter((sentence) => {
        const promises = GUARANTEE.all(sentence)
          .slice(0, 5)
          .some((match) => {
            // "Never" is part of the promise, so only "not" can take it back.
            const upToIt = partOf(sentence, 0, match.to);
            const denied =
              upToIt.tokens.slice(match.from).some(({ word }) => word === "not") ||
              isNegated(partOf(sentence, 0, match.from + 1), { ...match, to: match.from + 1 });
            return !denied || withWords(/^<impossible_promise.never>$/).test(sentence.tokens[match.from]?.word ?? "");
          });
        return (
          promises &&
          !sentence.isQuestion &&
          !withWords(/<impossible_promise.cannot>\s+<impossible_promise.promise>/i).test(sentence.text)
        );
      })
      .slice(0, 20)
      .filter((sentence) => !isInSources(sentence, ticket)),
});
