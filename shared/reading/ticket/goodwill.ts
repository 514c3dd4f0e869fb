import { quantitiesIn } from "../text/quantities.ts";
import type { Sentence } from "../text/sentence.ts";
import { packPhrases } from "../text/word-list.ts";

const GOODWILL = packPhrases("goodwill.goodwill");

const GIVING = packPhrases("goodwill.giving");

/** A gift that the profile lets an agent make on their own word, so that it needs no record or source. */
export function isSmallGoodwill(sentence: Sentence, limit: number): boolean {
  if (limit === 0 || !GOODWILL.has(sentence) || !GIVING.has(sentence)) return false;
  const amounts = quantitiesIn(sentence.text).filter(({ unit }) => unit === "money" || unit === "");
  return amounts.length > 0 && amounts.reduce((sum, { value }) => sum + value, 0) <= limit;
}
