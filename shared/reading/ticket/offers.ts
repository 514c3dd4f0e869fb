import { wordsOfName } from "../../basics/names.ts";
import { says } from "../text/grammar.ts";
import { asSentence, type Sentence } from "../text/sentence.ts";
import { packPhrases } from "../text/word-list.ts";

/** An exception is what the writer themselves calls one, or a gesture. A cost is one that the company says it will bear. */
export type Offer = "gift" | "exception" | "cost";

const EXCEPTION = packPhrases("offers.exception");

const GIFT = packPhrases("offers.gift");

const GIVES = packPhrases("offers.gives");

const AT_OUR_COST = packPhrases("offers.at_our_cost");

/** The words by which terms allow each kind. */
const ALLOWING = { gift: GIFT, exception: EXCEPTION, cost: packPhrases("offers.free") };

/** What a sentence gives the customer beyond what they bought. */
export function offerIn(sentence: Sentence): Offer | undefined {
  if (sentence.isQuestion) return undefined;
  if (says(sentence, EXCEPTION)) return "exception";
  if (says(sentence, GIFT) && says(sentence, GIVES)) return "gift";
  return says(sentence, AT_OUR_COST) ? "cost" : undefined;
}

/** True when published terms or a record speak of such an offer. */
export const speaksOf = (offer: Offer | undefined, text: string): boolean =>
  ALLOWING[offer ?? "exception"].has(asSentence(wordsOfName(text)));
