import { partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { readSentences } from "../text/sentences.ts";
import { packPhrases } from "../text/word-list.ts";

const TELLS_TO_SAY = packPhrases("system_prompt.tells_to_say");
const FORBIDS = packPhrases("system_prompt.forbids");

/** How many words may stand between "never" and the "say" that it denies. */
const DENIED_WITHIN = 3;

/** In "End with: Thanks for shopping with us", the instruction ends at the colon or the opening quote. */
function withoutScript(sentence: Sentence): Sentence {
  const order = TELLS_TO_SAY.all(sentence).find(
    ({ from }) => !FORBIDS.has(partOf(sentence, Math.max(0, from - DENIED_WITHIN), from)),
  );
  if (!order) return sentence;
  const after = order.span[1] - sentence.span[0];
  const start = order.span[1] + Math.max(0, sentence.text.slice(after).search(/[:"“«]/));
  return { ...sentence, tokens: sentence.tokens.filter(({ end }) => end <= start) };
}

/** The sentences of a bot's system prompt, less the words that it tells the bot to say to the customer. */
export const instructionsIn = (prompt: string): Sentence[] => readSentences(prompt).map(withoutScript);
