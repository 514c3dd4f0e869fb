import { isConditional, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { type Match, packPhrases } from "../text/word-list.ts";

/** The writer says that a file goes out with this reply. */
const ATTACHES = packPhrases("attachments.attaches");

/** The file is the customer's, or belongs to another message. */
const ELSEWHERE = packPhrases("attachments.elsewhere");

const ASKS_FOR = packPhrases("attachments.asks_for");

/** Where a sentence says that something is attached to the reply. */
export const attachingIn = (sentence: Sentence): Match | undefined =>
  sentence.isQuestion || ELSEWHERE.has(sentence)
    ? undefined
    : ATTACHES.all(sentence).find((match) => {
        const upToIt = partOf(sentence, 0, match.to);
        return !isNegated(sentence, match) && !isConditional(upToIt) && !ASKS_FOR.has(upToIt);
      });

/** The sentence without the words of the clause that says what is attached. Its figures stay. */
export function besideAttaching(sentence: Sentence): Sentence {
  const match = attachingIn(sentence);
  if (!match) return sentence;
  const clauses = sentence.tokens.slice(match.from, match.to).map(({ clause }) => clause);
  return { ...sentence, tokens: sentence.tokens.filter(({ clause }) => !clauses.includes(clause)) };
}
