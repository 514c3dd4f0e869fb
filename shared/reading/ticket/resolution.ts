import { withWords } from "../languages/packs.ts";
import { isConditional, says } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { packPhrases } from "../text/word-list.ts";

const SOLVED = packPhrases("resolution.solved");

const THANKS = packPhrases("resolution.thanks");

const STILL_OPEN = packPhrases("resolution.still_open");

const PROBLEM = packPhrases("resolution.problem");

/** A denial before any verb, in a language whose verbs are known by their endings. */
const SOMETHING_DOES_NOT = withWords(/<resolution.something_does_not>/iu);

const affirms = (sentence: Sentence, list: typeof SOLVED): boolean =>
  !sentence.isQuestion && !isConditional(sentence) && says(sentence, list);

/** Whether the customer's message says that all is well, reports something wrong, or does neither. */
export function stateOf(message: Sentence[]): "solved" | "problem" | "neutral" {
  const stillOpen = message.some((sentence) => STILL_OPEN.has(sentence));
  if (!stillOpen && message.some((sentence) => affirms(sentence, SOLVED))) return "solved";
  if (
    message.some(
      (sentence) =>
        (PROBLEM.has(sentence) || SOMETHING_DOES_NOT.test(sentence.text)) &&
        !(sentence.isQuestion && isConditional(sentence)),
    )
  )
    return "problem";
  const words = message.reduce((sum, { tokens }) => sum + tokens.length, 0);
  const onlyThanks =
    words <= 8 && message.some((sentence) => THANKS.has(sentence)) && !message.some(({ isQuestion }) => isQuestion);
  return onlyThanks && !stillOpen ? "solved" : "neutral";
}
