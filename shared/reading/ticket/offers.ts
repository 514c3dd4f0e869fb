import { wordsOfName } from "../../basics/names.ts";
import { says } from "../text/grammar.ts";
import { asSentence, type Sentence } from "../text/sentence.ts";
import { packPhrases } from "../text/word-list.ts";

/** An exception is what the writer themselves calls one, or a gesture. */
export type Offer = "gift" | "exception";

const EXCEPTION = packPhrases("offers.exception");

const GIFT = packPhrases("offers.gift");

const GIVES = packPhrases("offers.gives");

/** What a sentence gives the customer beyond what they bought. */
export function offerIn(sentence: Sentence): Offer | undefined {
  if (sentence.isQuestion) return undefined;
  if (says(sentence, EXCEPTION)) return "exception";
  return says(sentence, GIFT) && says(sentence, GIVES) ? "gift" : undefined;
}

/** True when published terms or a record speak of such an offer. */
export const speaksOf = (offer: Offer | undefined, text: string): boolean =>
  (offer === "gift" ? GIFT : EXCEPTION).has(asSentence(wordsOfName(text)));
