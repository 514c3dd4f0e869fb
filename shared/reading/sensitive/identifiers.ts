import cardValidator from "card-validator";
import { matchesOf, type Span, spanOfMatch } from "../../basics/span.ts";
import { digitsOf, type Found, namesAsReference, REFERENCE_CUE, textBefore } from "./kinds.ts";

/** It looks ahead and takes nothing, so that a number before a card, as in a table's row, cannot swallow the card's start. */
const CARD =
  /(?<![\p{L}\p{N}_/+]|\d[.-]|(?<!\d)0,)(?=(\d{12,19}|\d{4}(?:[\s.–-]{1,6}\d{4}){3}(?:[ -]\d{2,3}(?![\d/.]))?|\d{4}[\s-]{1,4}\d{6}[\s-]{1,4}\d{4,5}|\d{8} \d{8})(?![\p{L}\p{N}_]|-\d))\d/gu;
const CARD_CUE = /(?<!\p{L})(?:cards?|cc|pan|visa|mastercard|maestro|amex|карт[аыеуо]й?|карточк[а-я]+|мир)(?!\p{L})/iu;
const SHOP_CARD =
  /(?:gift|loyalty|club|member\w*|bonus|reward\w*|sim|travel|fuel|подарочн\S+|бонусн\S+|клубн\S+|дисконтн\S+|транспортн\S+|сим|топливн\S+)[ -](?:card|карт)|карт\S+ (?:лояльности|клуба|участника)/iu;

const weightedSum = (digits: string, weights: number[]): number =>
  weights.reduce((sum, weight, i) => sum + weight * Number(digits[i]), 0);

const passesLuhn = (digits: string): boolean =>
  [...digits].reverse().reduce((sum, digit, i) => sum + Number(i % 2 ? "0246813579"[Number(digit)] : digit), 0) % 10 ===
  0;

function isSnils(digits: string): boolean {
  return (weightedSum(digits, [9, 8, 7, 6, 5, 4, 3, 2, 1]) % 101) % 100 === Number(digits.slice(9));
}

function isPersonalInn(digits: string): boolean {
  const weights = [3, 7, 2, 4, 10, 3, 5, 9, 4, 6, 8];
  return [weights.slice(1), weights].every(
    (row) => (weightedSum(digits, row) % 11) % 10 === Number(digits[row.length]),
  );
}

/** A tenth of all long numbers pass Luhn, so a number needs a bank's prefix or the word "card" near it too. */
function cardAt(text: string, start: number, written: string): Span | undefined {
  // The cue of a long number in groups stands before its first group.
  const before = textBefore(text, start, 90).replace(/(?<=[^\d#№])(?:\d{4} )+$/, "");
  const saysCard =
    CARD_CUE.test(`${before.slice(-60)} ${text.slice(start + written.length, start + written.length + 25)}`) &&
    !SHOP_CARD.test(before.slice(-60));
  const isNamedOtherwise = namesAsReference(before) && !CARD_CUE.test(before.slice(-22));
  // Digits after the fourth group may be the card's, or the next thing in the sentence.
  for (const number of new Set([written, written.replace(/(?<=\d{4})[ -]\d{2,3}$/, "")])) {
    const digits = digitsOf(number);
    const isBankCard = digits.length >= 14 && cardValidator.number(digits, { luhnValidateUnionPay: true }).isValid;
    const isCard = isBankCard || (saysCard && (passesLuhn(digits) || /^[2-6]\d{3}(?:[ -]\d{4}){3}$/.test(number)));
    if (isCard && !isNamedOtherwise) return [start, start + number.length];
  }
  return undefined;
}

interface Document {
  number: RegExp;
  /** The document's name, which makes any number of that shape count. */
  cue: RegExp;
  /** True when the number tells what it is with no name before it. */
  isEvident?: (number: string) => boolean;
}

const DOCUMENTS: Document[] = [
  {
    number: /\d{3}[ -]?\d{2}[ -]?\d{4}/,
    cue: /ssn|social security|itin|taxpayer/i,
    isEvident: (number) => /^(?!000|666|9)\d{3}-(?!00)\d{2}-(?!0000)\d{4}$/.test(number),
  },
  {
    number: /\d{3}[ -]?\d{3}[ -]?\d{3}[ -]?\d{2}/,
    cue: /снилс|snils|страхово\S+ (?:номер|свидетельств)/i,
    isEvident: (number) => /^\d{3}-\d{3}-\d{3}[ -]\d{2}$/.test(number) && isSnils(digitsOf(number)),
  },
  {
    number: /\d{12}/,
    cue: /(?<!\p{L})(?:инн|inn|tin)(?!\p{L})|tax(?:payer)? (?:id|number)|налогов\S+ номер/iu,
    isEvident: (number) => /^[0-8]/.test(number) && isPersonalInn(number),
  },
  {
    number: /\d{2} ?\d{2},? {0,2}(?:(?:№|N|номер|no\.?|number) ?)?\d{6}/,
    cue: /паспорт|passport|серия|водительск|удостоверени|(?<!\p{L})(?:ву|в\/у|права?)(?!\p{L})|driv\S+ licen/iu,
    isEvident: (number) => /^\d{2} \d{2} \d{6}$/.test(number),
  },
  {
    number: /[A-Z]{0,2}\d{7,9}|\d{2} \d{7}/,
    cue: /(?:passport|паспорт\S{0,2})(?: number| no\.?| номер| №| is|:|,)*\s*$/i,
  },
  {
    number: /[A-Z]{1,5}[\d-]{6,14}[A-Z0-9]{0,5}|\d{7,12}/,
    cue: /(?:driv\S+ licen[cs]e|national id|id card)(?: number| no\.?| is|:|,)*\s*$/i,
  },
  { number: /[A-Z]{2} ?\d{2} ?\d{2} ?\d{2} ?[A-D]/, cue: /national insurance|nino|NI n/i },
  { number: /\d{4}(?: ?\d{4}){3}|\d{3} ?\d{3} ?\d{4}/, cue: /(?:омс|nhs)(?: number| номер| №| is|:)*\s*$/i },
];
const NOT_A_PERSONS =
  /(?:pet|animal|vehicle|ветеринарн\S+|техническ\S+|вет|тех) ?(?:passport|паспорт)|паспорт\S* (?:изделия|прибора|счётчика|животного)/i;
const DOCUMENT_PATTERNS = DOCUMENTS.map((document) => ({
  ...document,
  number: new RegExp(`(?<![\\w+/-]|\\d[.,])(?:${document.number.source})(?![\\w]|[.,-]\\d)`, "g"),
}));

export function findIdentifiers(text: string): Found[] {
  const found: Found[] = [];
  for (const { index, 1: written = "" } of matchesOf(text, CARD)) {
    const span = cardAt(text, index, written);
    const last = found.at(-1)?.span;
    // Where two readings of a run of groups both pass, either may be the card.
    if (span && last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else if (span) found.push({ kind: "card", span });
  }
  for (const { number, cue, isEvident } of DOCUMENT_PATTERNS) {
    for (const match of matchesOf(text, number)) {
      const before = textBefore(text, match.index, 45);
      const isNamed =
        !NOT_A_PERSONS.test(before) &&
        cue.test(before.replace(/^[\s\S]*\d{5}/, "")) &&
        !REFERENCE_CUE.test(before.replace(/[#№]\s*$/, ""));
      if (isNamed || (isEvident?.(match[0]) && !REFERENCE_CUE.test(before)))
        found.push({ kind: "government_id", span: spanOfMatch(match) });
    }
  }
  return found;
}
