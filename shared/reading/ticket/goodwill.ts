import { quantitiesIn } from "../text/quantities.ts";
import type { Sentence } from "../text/sentences.ts";
import { wordList } from "../text/word-list.ts";

const GOODWILL = wordList({
  en: "credit|credits|credited|voucher|coupon|goodwill|points|compensation|certificate",
  ru: "бонус*|балл*|промокод*|купон*|компенсац*|сертификат*|скидк*",
});

const GIVING = wordList({
  en: "add|added|adding|give|given|giving|offer|offering|issue|issued|issuing|apply|applied|applying|credited|send|sent|sending|get|receive|goodwill|apology|here|accept",
  ru: "начисл*|зачисл*|дари*|подари*|добав*|выда*|отправ*|предостав*|предлага*|получите|извинени*|компенсац*|примите|держите",
});

/** A gift that the profile lets an agent make on their own word, so that it needs no record or source. */
export function isSmallGoodwill(sentence: Sentence, limit: number): boolean {
  if (limit === 0 || !GOODWILL.has(sentence) || !GIVING.has(sentence)) return false;
  const amounts = quantitiesIn(sentence.text).filter(({ unit }) => unit === "money" || unit === "");
  return amounts.length > 0 && amounts.reduce((sum, { value }) => sum + value, 0) <= limit;
}
