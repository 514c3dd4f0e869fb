import { foldCase } from "../../basics/names.ts";
import { blanked, matchesOf, type Span } from "../../basics/span.ts";
import { momentsIn } from "./calendar.ts";
import { durationNames, OTHER_NUMBER_WORDS, WORKING_DAY } from "./other-languages.ts";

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

const SPELLED: [number, string][] = [
  [1, "one|first|один|одна|одну|одного|одной|одно"],
  [1.5, "полтора|полторы|полутора"],
  [2, "two|twice|second|два|две|двух|двое|дважды"],
  [3, "three|third|три|трех|трое|трижды"],
  [4, "four|четыре|четырех|четверо"],
  [5, "five|пять|пяти"],
  [6, "six|шесть|шести"],
  [7, "seven|семь|семи"],
  [8, "eight|восемь|восьми"],
  [9, "nine|девять|девяти"],
  [10, "ten|десять|десяти"],
  [11, "eleven|одиннадцать|одиннадцати"],
  [12, "twelve|двенадцать|двенадцати"],
  [13, "thirteen|тринадцать|тринадцати"],
  [14, "fourteen|четырнадцать|четырнадцати"],
  [15, "fifteen|пятнадцать|пятнадцати"],
  [16, "sixteen|шестнадцать|шестнадцати"],
  [17, "seventeen|семнадцать|семнадцати"],
  [18, "eighteen|восемнадцать|восемнадцати"],
  [19, "nineteen|девятнадцать|девятнадцати"],
  [20, "twenty|двадцать|двадцати"],
  [30, "thirty|тридцать|тридцати"],
  [40, "forty|сорок|сорока"],
  [50, "fifty|пятьдесят|пятидесяти"],
  [60, "sixty|шестьдесят|шестидесяти"],
  [70, "seventy|семьдесят|семидесяти"],
  [80, "eighty|восемьдесят|восьмидесяти"],
  [90, "ninety|девяносто|девяноста"],
  [100, "сто|ста"],
  [200, "двести|двухсот"],
  [300, "триста|трехсот"],
  [400, "четыреста|четырехсот"],
  [500, "пятьсот|пятисот"],
];
const byName = (numbers: [number, string][]): Map<string, number> =>
  new Map(numbers.flatMap(([value, names]) => names.split("|").map((name) => [name, value] as const)));
const GUESSED_WORDS = byName(OTHER_NUMBER_WORDS);
const NUMBER_WORDS = byName([...SPELLED, ...OTHER_NUMBER_WORDS]);

const MULTIPLIERS: [RegExp, number][] = [
  [/^ ?hundred(?!\p{L})/u, 100],
  [/^(?:k| ?thousand| ?тыс(?:\.|яч[аиу]?)?)(?!\p{L})/u, 1e3],
  [/^ ?(?:million|млн\.?|миллион[а-я]*)(?!\p{L})/u, 1e6],
];

const DAY = 1440;
const UNITS: [names: string, unit: Unit, factor: number, currency?: string][] = [
  ["%|percent|per cent|prozent|процент[а-я]*", "percent", 1],
  ["₽|руб[а-я]*|р|rub|roubles?|rubles?", "money", 1, "RUB"],
  ["коп[а-я]*", "money", 0.01, "RUB"],
  ["\\$|usd|dollars?|доллар[а-я]*", "money", 1, "USD"],
  ["€|eur|euros?|евро", "money", 1, "EUR"],
  ["£|gbp", "money", 1, "GBP"],
  ["reais|brl", "money", 1, "BRL"],
  ["cents?|pence|p|ct|centimes?|céntimos?|centavos?", "money", 0.01],
  ["seconds?|secs?|сек[а-я]*", "duration", 1 / 60],
  [`minutes?|mins?|мин(?:ут[а-я]*)?|${durationNames("minute")}`, "duration", 1],
  [`hours?|hrs?|h|час(?:а|ов|у|ам|ах)?|ч|${durationNames("hour")}`, "duration", 60],
  [`days?|nights?|день|дн[а-я]*|сут(?:ки|ок)?|ноч[а-я]+|${durationNames("day")}|${WORKING_DAY}`, "duration", DAY],
  [`weeks?|недел[а-я]+|${durationNames("week")}`, "duration", 7 * DAY],
  [`months?|мес(?:яц[а-я]*)?|${durationNames("month")}`, "duration", 30 * DAY],
  [`years?|год[ау]?|лет|${durationNames("year")}`, "duration", 360 * DAY],
  ["kb|кб", "size", 0.001],
  ["mb|мб|мегабайт[а-я]*|megabytes?", "size", 1],
  ["gb|гб|гигабайт[а-я]*|gigabytes?", "size", 1000],
  ["tb|тб", "size", 1e6],
  ["kg|kilos?|kilograms?|кг|килограмм[а-я]*", "weight", 1000],
  ["grams?|грамм[а-я]*", "weight", 1],
  ["km|kilomet(?:er|re)s?|км|километр[а-я]*", "length", 1000],
  ["cm|см", "length", 0.01],
];
const QUALIFIER =
  "(?:(?:business|working|calendar|full|more|extra|рабоч[а-я]+|календарн[а-я]+|банковск[а-я]+|полн[а-я]+) )?";
const WORKING = /business|working|рабоч|банковск|werk|arbeits|ouvr|[úu]t(?:eis|il)|h[áa]bil|laborable/;
const UNIT_AFTER = new RegExp(
  `^(?:-?[хиймт]{1,2}(?= ))?[ -]?${QUALIFIER}(?:${UNITS.map(([names]) => `(${names})`).join("|")})(?!\\p{L})`,
  "u",
);
const CURRENCY_BEFORE = /(?:((?<!\p{L})r\$|[$€£₽])|(?<!\p{L})(usd|eur|gbp|rub|brl)) ?$/u;
const SIGNS: Record<string, string> = { r$: "BRL", $: "USD", "€": "EUR", "£": "GBP", "₽": "RUB" };

const WORD = [...NUMBER_WORDS.keys()].join("|");
const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\d]|\d[.,])(?:([1-9]\d{0,2}(?:(?: \d{3})+|(?:,\d{3})+|(?:\.\d{3})+)(?!\d)|\d+)(?:[.,](\d+))?|((?:${WORD})(?:[ -](?:${WORD})){0,2})(?!\p{L}))`,
  "gu",
);
const RANGE = /^ ?(?:[-–—]|to|or|and|до|или|bis|und|à|a|et|ou|[ey]) ?$/;

/** Spans of time that are said with no number. */
const LONE_UNITS: [string, number][] = [
  ["half an hour|полчаса|получаса", 30],
  ["(?:within|for|about|in|to|takes?) an hour|an hour (?:before|after)|(?:в течение|за|через|около|на) часа?", 60],
  ["(?:within|for|to) a day|(?:в течение|за|через|на) сут(?:ок|ки)", DAY],
  ["(?:within|for|about|in|to|takes?) a week|(?:в течение|за|через|около|на) недел[июь]", 7 * DAY],
  ["a fortnight", 14 * DAY],
  ["(?:within|for|about|to) a month|(?:в течение|через|около) месяца?", 30 * DAY],
  ["half a year|полгода|полугода", 180 * DAY],
  ["(?:within|for|to) a year|(?:в течение|через|действует) года?", 360 * DAY],
];
const LONE_UNIT = new RegExp(`(?<!\\p{L})(?:${LONE_UNITS.map(([names]) => `(${names})`).join("|")})(?!\\p{L})`, "gu");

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

/** Numbers with their units, dates and times, in digits or in words: «14 дней» and "two weeks" come out the same. */
export function quantitiesIn(original: string): Quantity[] {
  const moments = momentsIn(original);
  const folded = foldCase(
    blanked(
      original,
      moments.map(({ span }) => span),
    ),
  );
  const text = folded.length === original.length ? folded : original;
  const numbers = matchesOf(text, NUMBER).map((match) => quantityAt(text, match));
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
  return [...moments, ...numbers, ...lone];
}
