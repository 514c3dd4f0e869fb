import { foldCase } from "../../basics/names.ts";
import { blanked, matchesOf, type Span } from "../../basics/span.ts";
import type { Pack } from "../languages/packs.ts";
import { filled, PACKS, withWords } from "../languages/packs.ts";
import { momentsIn } from "./calendar.ts";

export type Unit = "money" | "percent" | "duration" | "size" | "weight" | "length" | "date" | "time" | "";

export interface Quantity {
  /** "" for a plain number. */
  unit: Unit;
  /** In the unit's base: minutes, megabytes, grams, metres, or whole units of money. */
  value: number;
  /** Another value that the text may mean, such as the number as it is written. */
  alternative?: number;
  year?: number;
  currency?: string;
  /** The word after a plain number. */
  noun?: string;
  /** True for a number in words, or a unit that stands alone: "two", "an hour". */
  isSpelled?: boolean;
  /** True for a number word of another language, which may be a mere look-alike: Spanish "dos" is Portuguese "of the". */
  isGuess?: boolean;
  /** True for days that skip the weekend. */
  isWorkingDays?: boolean;
  span: Span;
}

const numbersOf = ({ numbers }: Pack): [string, number][] =>
  Object.entries(numbers).flatMap(([value, names]) => names.map((name): [string, number] => [name, Number(value)]));
const NUMBER_WORDS = new Map(PACKS.flatMap(numbersOf));
const GUESSED_WORDS = new Map(PACKS.filter(({ covers }) => !covers.includes("rules")).flatMap(numbersOf));

const MULTIPLIERS: [RegExp, number][] = [
  [withWords(/^ ?<number.hundred>(?!\p{L})/u), 100],
  [withWords(/^(?:k| ?<number.thousand>)(?!\p{L})/u), 1e3],
  [withWords(/^ ?<number.million>(?!\p{L})/u), 1e6],
];

/** Durations are counted in minutes. */
export const DAY = 1440;

const UNITS: [names: string, unit: Unit, factor: number, currency?: string][] = [
  ["%|<unit.percent>", "percent", 1],
  ["₽|<unit.rouble>", "money", 1, "RUB"],
  ["<unit.kopeck>", "money", 0.01, "RUB"],
  ["\\$|<unit.dollar>", "money", 1, "USD"],
  ["€|<unit.euro>", "money", 1, "EUR"],
  ["£|<unit.pound>", "money", 1, "GBP"],
  ["<unit.real>", "money", 1, "BRL"],
  ["\\p{Sc}|<unit.other_currency>", "money", 1],
  ["<unit.cent>", "money", 0.01],
  ["<unit.second>", "duration", 1 / 60],
  ["<unit.minute>", "duration", 1],
  ["<unit.hour>", "duration", 60],
  ["<unit.day>", "duration", DAY],
  ["<unit.week>", "duration", 7 * DAY],
  ["<unit.month>", "duration", 30 * DAY],
  ["<unit.year>", "duration", 360 * DAY],
  ["<unit.kilobyte>", "size", 0.001],
  ["<unit.megabyte>", "size", 1],
  ["<unit.gigabyte>", "size", 1000],
  ["<unit.terabyte>", "size", 1e6],
  ["<unit.kilogram>", "weight", 1000],
  ["<unit.gram>", "weight", 1],
  ["<unit.kilometre>", "length", 1000],
  ["<unit.centimetre>", "length", 0.01],
];
const WORKING = withWords(/<unit.working>/);
const UNIT_AFTER = new RegExp(
  filled(
    `^(?:<number.ending>(?= ))?[ -]?(?:<unit.qualifier> )?(?:${UNITS.map(([names]) => `(${names})`).join("|")})(?!\\p{L})`,
  ),
  "u",
);
const CURRENCY_BEFORE = /(?:((?<!\p{L})r\$|\p{Sc})|(?<!\p{L})(usd|eur|gbp|rub|brl)) ?$/u;
const SIGNS: Record<string, string> = { r$: "BRL", $: "USD", "€": "EUR", "£": "GBP", "₽": "RUB" };

/** Only in capitals, since "all", "top" and "try" are codes too. */
const CODES = Intl.supportedValuesOf("currency").join("|");
const CODE_AFTER = new RegExp(`^ ?(${CODES})(?![\\p{L}\\d])`, "u");
const CODE_BEFORE = new RegExp(`(?<![\\p{L}\\d])(${CODES}) $`, "u");

const WORD = [...NUMBER_WORDS.keys()].join("|");
const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\d]|\d[.,])(?:([1-9]\d{0,2}(?:(?: \d{3})+|(?:,\d{3})+|(?:\.\d{3})+)(?!\d)|\d+)(?:[.,](\d+))?|((?:${WORD})(?:[ -](?:${WORD})){0,2})(?!\p{L}))`,
  "gu",
);
const RANGE = withWords(/^ ?(?:[-–—]|<number.range>) ?$/);

/** Spans of time that are said with no number. */
const LONE_UNITS: [string, number][] = [
  ["<span.half_hour>", 30],
  ["<span.hour>", 60],
  ["<span.day>", DAY],
  ["<span.week>", 7 * DAY],
  ["<span.fortnight>", 14 * DAY],
  ["<span.month>", 30 * DAY],
  ["<span.half_year>", 180 * DAY],
  ["<span.year>", 360 * DAY],
];
const LONE_UNIT = new RegExp(
  filled(`(?<!\\p{L})(?:${LONE_UNITS.map(([names]) => `(${names})`).join("|")})(?!\\p{L})`),
  "gu",
);

const groupOf = (match: RegExpExecArray): number => match.findIndex((group, i) => i > 0 && group !== undefined) - 1;

function quantityAt(text: string, match: RegExpExecArray): Quantity {
  const [, whole, fraction, spelled] = match;
  let written = spelled
    ? spelled.split(/[ -]/).reduce((sum, word) => sum + (NUMBER_WORDS.get(word) ?? 0), 0)
    : Number(`${whole?.replace(/[ ,.]/g, "")}.${fraction ?? 0}`);
  let end = match.index + match[0].length;
  for (const [pattern, factor] of MULTIPLIERS) {
    const length = pattern.exec(text.slice(end, end + 14))?.[0].length ?? 0;
    if (length > 0) [written, end] = [written * factor, end + length];
  }
  const base = { alternative: written, isSpelled: spelled !== undefined, isGuess: GUESSED_WORDS.has(spelled ?? "") };
  const sign = CURRENCY_BEFORE.exec(text.slice(Math.max(0, match.index - 5), match.index));
  if (sign)
    return {
      ...base,
      unit: "money",
      value: written,
      currency: SIGNS[sign[1] ?? ""] ?? sign[2]?.toUpperCase(),
      span: [match.index - sign[0].length, end],
    };
  const after = text.slice(end, end + 40);
  const named = UNIT_AFTER.exec(after);
  const [, unit = "", factor = 1, currency] = (named && UNITS[groupOf(named)]) ?? [];
  if (!named || (unit === "duration" && written > 1900 && written < 2100))
    return {
      ...base,
      unit: "",
      value: written,
      noun: /^(?:[ -]\p{L}+|\+)/u.exec(after)?.[0].replace(/^[ -]/, ""),
      span: [match.index, end],
    };
  const isWorkingDays = factor === DAY && WORKING.test(after.slice(0, named[0].length + 12));
  return {
    ...base,
    unit,
    value: written * factor,
    currency,
    isWorkingDays,
    span: [match.index, end + named[0].length],
  };
}

/** A plain number beside the code of any currency is money. A small one after a code is likelier a version, as in "PHP 8". */
function withCurrencyCode(number: Quantity, original: string): Quantity {
  if (number.unit !== "" || number.isSpelled) return number;
  const [start, end] = number.span;
  const after = CODE_AFTER.exec(original.slice(end, end + 5));
  const before = number.value >= 10 ? CODE_BEFORE.exec(original.slice(Math.max(0, start - 5), start)) : null;
  const money = { ...number, unit: "money" as const, noun: undefined };
  if (after) return { ...money, currency: after[1], span: [start, end + after[0].length] };
  return before ? { ...money, currency: before[1], span: [start - before[0].length, end] } : number;
}

/** Joins a figure with the smaller unit that completes it, as in "3 hours 40 minutes" and "5 roubles 20 kopecks". */
function joined(numbers: Quantity[], text: string): Quantity[] {
  const sizeOf = ({ value, alternative }: Quantity): number => value / (alternative || Number.NaN);
  const whole: Quantity[] = [];
  for (const next of numbers) {
    const last = whole.at(-1);
    const isCompleted =
      last?.unit === next.unit &&
      text.slice(last.span[1], next.span[0]) === " " &&
      sizeOf(next) < sizeOf(last) &&
      next.value < sizeOf(last);
    if (isCompleted)
      Object.assign(last, {
        value: last.value + next.value,
        alternative: undefined,
        span: [last.span[0], next.span[1]],
      });
    else whole.push(next);
  }
  return whole;
}

/** Numbers with their units, dates and times, in digits or in words: "14 days" and "two weeks" come out the same. */
export function quantitiesIn(original: string): Quantity[] {
  const moments = momentsIn(original);
  const folded = foldCase(
    blanked(
      original,
      moments.map(({ span }) => span),
    ),
  );
  const text = folded.length === original.length ? folded : original;
  const numbers = matchesOf(text, NUMBER).map((match) => withCurrencyCode(quantityAt(text, match), original));
  // The start of a range takes the unit of its end, as in "5 to 7 days", and the end of "$5-10" that of its start.
  numbers.forEach((first, i) => {
    const second = numbers[i + 1];
    if (
      !second ||
      (first.unit === "") === (second.unit === "") ||
      !RANGE.test(text.slice(first.span[1], second.span[0]))
    )
      return;
    const [plain, named] = first.unit === "" ? [first, second] : [second, first];
    if (plain === first || (named.unit === "money" && plain.value > named.value))
      Object.assign(plain, {
        unit: named.unit,
        currency: named.currency,
        isWorkingDays: named.isWorkingDays,
        value: (plain.value * named.value) / (named.alternative || 1),
      });
  });
  const lone = matchesOf(text, LONE_UNIT).map(
    (match): Quantity => ({
      unit: "duration",
      value: LONE_UNITS[groupOf(match)]?.[1] ?? 0,
      isSpelled: true,
      span: [match.index, match.index + match[0].length],
    }),
  );
  return [...moments, ...joined(numbers, text), ...lone];
}
