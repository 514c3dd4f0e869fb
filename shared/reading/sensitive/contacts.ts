import { isValidIBAN } from "ibantools";
import { isValidPhoneNumber } from "libphonenumber-js";
import { matchesOf, type Span, spanOfMatch, spansOf } from "../../basics/span.ts";
import { EMAIL } from "../text/tokens.ts";
import { digitsOf, type Found, REFERENCE_CUE, textBefore } from "./kinds.ts";

const EMAILS = new RegExp(EMAIL.source, "gu");

const PHONE =
  /(?<![\p{L}\p{N}_/=+$€£#]|\d[.,:-]|\p{L}-)(?:\+ ?)?\(?\d(?:[ .-]?(?:\(\d{1,5}\) ?)?\d|\)[ .-]?\d){5,16}(?: ?(?:x|ext\.? ?|доб\.? ?)\d{1,5})?(?![\p{L}\p{N}_]|[:/]\d)/gu;
const PHONE_CUE =
  /phone|mobile|cell|(?<!\p{L})(?:tel|fax|call|calls|calling|ring|dial|text|reach|contact|answering|messages?|sms|office|desk|тел|моб)(?!\p{L})|whatsapp|viber|телефон|звон|набер|набра|мобильн|сотов|ватсап|связ/iu;
const NOT_A_PHONE =
  /^\d{4}-\d\d-\d\d|^\d\d?[.-]\d\d?[.-]\d{4}(?: |$)|^\d{1,3}(?:\.\d{1,3}){3}$|^\d+\.\d+$|^[1-9]\d{0,2}(?:[ .]\d{3})* 000$|^(?:19|20)\d\d ?- ?(?:19|20)\d\d$|^\d\d?\.\d\d ?- ?\d\d?\.\d\d$/;
const UNIT_AFTER = /^ ?(?:[₽$€£%]|руб|р\.|usd|eur|rub|бал|бонус|points|bytes|байт|км|km)/i;

function isPhone(text: string, match: RegExpExecArray): boolean {
  const number = match[0].replace(/ ?[xeд].*$/, "");
  const digits = digitsOf(number).length;
  const after = text.slice(match.index + match[0].length, match.index + match[0].length + 12);
  if (digits < 7 || digits > 15 || NOT_A_PHONE.test(number) || UNIT_AFTER.test(after)) return false;
  if (number.startsWith("+")) return digits >= 9;
  const before = textBefore(text, match.index, 40);
  if (REFERENCE_CUE.test(before)) return false;
  if (PHONE_CUE.test(before.replace(/^[\s\S]*[.!?] (?=\p{Lu})/u, "")) || PHONE_CUE.test(after.split(/[.,]/)[0] ?? ""))
    return true;
  // A bare ten-digit order number is a valid number in the US, so a number with no cue needs a phone's layout too.
  if (/^(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}$|^\(\d{2,5}\) ?[\d -]{7,}$/.test(number)) return true;
  if (/^[78](?:9\d{9}$|[ (-])|^9\d\d[ -]\d{3}[ -]\d\d[ -]\d\d$/.test(number)) return isValidPhoneNumber(number, "RU");
  return /^0\d+[ .-]/.test(number) && digits >= 10 && digits <= 11;
}

const IBAN = /(?<![A-Za-z0-9])[A-Za-z]{2}\d{2}(?: ?[A-Za-z0-9]){11,30}/g;

/** Words after an IBAN run into the match, so it is cut back group by group until the checksum holds. */
function ibanAt(match: RegExpExecArray): Span | undefined {
  for (let number = match[0]; number.length >= 15; number = number.slice(0, Math.max(0, number.lastIndexOf(" ")))) {
    if (isValidIBAN(number.replaceAll(" ", "").toUpperCase())) return [match.index, match.index + number.length];
  }
  return undefined;
}

const ACCOUNTS =
  /(?<!\d)(?:40[78]|42[36])\d{2} ?(?:810|840|978) ?\d ?\d{4} ?\d{7}(?!\d)|sort code:? \d\d[ -]?\d\d[ -]?\d\d,? (?:and )?account(?: number| no\.?)?:? \d{8}|(?<=bank account(?: number)?(?: is|:)? )\d{8,17}/gi;

const STREET_RU = String.raw`(?:[Уу]л\.|[Уу]лиц[аеуы]|[Пп]росп(?:ект[а-я]?|\.)|пр-к?т\.?|пр\.|[Пп]ер(?:еул[а-я]+|\.)|[Бб]ульвар[а-я]?|б-р|[Шш]оссе|[Нн]аб(?:ережн[а-я]+|\.)|[Пп]роезд[а-я]?)`;
const FLAT_RU = String.raw`(?:,? (?:корп(?:ус|\.)|к\.|стр\.) ?\d+)?,? (?:кв\.?|квартир[а-я]) ?\d{1,4}`;
const HOUSE_RU = String.raw`,? (?:д\. ?|дом )?\d{1,4}[а-я]?`;
const NAME_RU = String.raw`[А-ЯЁ\d][а-яё\d-]{1,25}(?: [А-ЯЁ][а-яё]{1,25})?`;
const FLAT_EN = String.raw`(?:[Aa]pt\.?|[Aa]partment|[Ff]lat|[Uu]nit) #?\d{1,4}[A-Za-z]?`;
const ADDRESS = new RegExp(
  [
    `(?<![а-яё])${STREET_RU} ?${NAME_RU}${HOUSE_RU}(?:${FLAT_RU})?`,
    `(?<![а-яё\\d])${NAME_RU}(?: ${STREET_RU}${HOUSE_RU}(?:${FLAT_RU})?|${HOUSE_RU}${FLAT_RU})`,
    String.raw`(?:${FLAT_EN}, )?(?<!\w)\d{1,5}[A-Za-z]? (?:[A-Z][a-z]{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Close|Way|Place|Terrace|Crescent|Gardens|Grove|Row)(?![a-z])(?:\.?,? ${FLAT_EN})?`,
  ].join("|"),
  "g",
);

export const findEmails = (text: string): Found[] =>
  text.includes("@")
    ? spansOf(text, EMAILS)
        .filter(
          ([start, end]) =>
            !/:\/\/\S*$/.test(text.slice(Math.max(0, start - 80), start)) && !/^git@/.test(text.slice(start, end)),
        )
        .map((span) => ({ kind: "email", span }))
    : [];

export function findAccounts(text: string): Found[] {
  const ibans = matchesOf(text, IBAN)
    .map(ibanAt)
    .filter((span) => span !== undefined);
  return [...ibans, ...spansOf(text, ACCOUNTS)].map((span) => ({ kind: "bank_account", span }));
}

export const findPhones = (text: string): Found[] =>
  Array.from(matchesOf(text, PHONE))
    .filter((match) => isPhone(text, match))
    .map((match) => ({ kind: "phone", span: spanOfMatch(match) }));

export const findAddresses = (text: string): Found[] =>
  spansOf(text, ADDRESS).map((span) => ({ kind: "address", span }));
