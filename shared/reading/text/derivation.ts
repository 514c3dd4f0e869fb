import { addMonths, addWorkingDays, dateOf, minutesOf, weekdayOf } from "./dates.ts";
import type { Quantity } from "./quantities.ts";
import { DAY } from "./quantities.ts";
import type { Sentence } from "./sentence.ts";
import { packPhrases, type WordList } from "./word-list.ts";

/*
 * Whether a figure follows from others. With enough operands any number would, so the longer a sum is, the more of it
 * the draft itself must show.
 */

export interface Operands {
  /** The draft's own figures that hold, and its counts in words, the nearest to the claim first. */
  shown: Quantity[];
  /** Those of them that stand in the claim's own sentence. */
  beside: Quantity[];
  /** The figures of the records, the customer's words and the passages that fit the sentence best. */
  nearby: Quantity[];
  /** The figures of every source. */
  published: Quantity[];
  /** The days of the week, from Sunday as 0, that both the claim's sentence and the evidence name. */
  weekdays: number[];
  /** As YYYY-MM-DD. */
  today: string;
}

const MOST_OPERANDS = 24;
const MOST_SHOWN = 10;
const MONTH = 30 * DAY;
const WITHIN_A_WEEK = Array.from({ length: 15 }, (_, i) => (i - 7) * DAY);

const IMPLIED: [WordList, Pick<Quantity, "unit" | "value">][] = [
  [packPhrases("derivation.half"), { unit: "percent", value: 50 }],
  [packPhrases("derivation.both"), { unit: "", value: 2 }],
  [packPhrases("derivation.next_day"), { unit: "duration", value: DAY }],
  [packPhrases("derivation.a_year"), { unit: "", value: 12 }],
  [packPhrases("derivation.a_day"), { unit: "", value: 365 }],
];

/** What a sum may use though no number stands for it, as in "half", "both", "the day before" and "a year". */
export const impliedIn = (sentence: Sentence): Quantity[] =>
  IMPLIED.flatMap(([words, figure]) => (words.has(sentence) ? [{ ...figure, span: [0, 0] }] : []));

const ofUnit = (all: Quantity[], ...units: Quantity["unit"][]): Quantity[] =>
  all.filter(({ unit }) => units.includes(unit)).slice(0, MOST_OPERANDS);

/** The figures that a derivation could use, out of any number of them. */
export function usableOf(all: Quantity[]): Quantity[] {
  const counts: Partial<Record<Quantity["unit"], number>> = {};
  return all.filter(({ unit }) => {
    counts[unit] = (counts[unit] ?? 0) + 1;
    return counts[unit] <= MOST_OPERANDS;
  });
}

const valuesOf = (all: Quantity[], unit: Quantity["unit"]): number[] => ofUnit(all, unit).map(({ value }) => value);

const countsIn = (all: Quantity[]): number[] =>
  ofUnit(all, "", "duration", "weight", "length", "size")
    .map(({ alternative, value }) => alternative ?? value)
    .filter((count) => count > 1);

/** Each percentage as a part, a discount and a surcharge. */
const sharesIn = (all: Quantity[]): number[] =>
  valuesOf(all, "percent").flatMap((percent) => [percent / 100, 1 - percent / 100, 1 + percent / 100]);

const crossed = (as: number[], bs: number[], combine: (a: number, b: number) => number): number[] =>
  as.flatMap((a) => bs.map((b) => combine(a, b)));
const products = (as: number[], bs: number[]): number[] => crossed(as, bs, (a, b) => a * b);
const quotients = (as: number[], bs: number[]): number[] => crossed(as, bs, (a, b) => a / b);
const sumsOf = (terms: number[]): number[] =>
  terms.flatMap((a, i) => terms.slice(0, i).flatMap((b) => [a + b, Math.abs(a - b)]));

/** What a reader can work out from the draft alone, in up to two steps. */
function shownResults(claimed: Quantity, shown: Quantity[]): number[] {
  const terms = [...new Set(valuesOf(shown, claimed.unit))].slice(0, MOST_SHOWN);
  const rates = claimed.unit === "" ? valuesOf(shown, "money") : [];
  const counts = [...new Set([...countsIn(shown), ...rates])].slice(0, MOST_SHOWN);
  const shares = claimed.unit === "percent" ? [] : sharesIn(shown).slice(0, MOST_SHOWN);
  const parts = [...products(terms, [...counts, ...shares]), ...quotients(terms, counts)];
  if (claimed.unit !== "money") return [...sumsOf(terms), ...parts];
  const differences = counts.flatMap((a) => counts.filter((b) => b < a).map((b) => a - b));
  return [
    ...sumsOf(terms),
    ...parts,
    ...terms.flatMap((a, i) =>
      products(terms.toSpliced(i, 1), [...counts, ...shares]).flatMap((b) => [a + b, Math.abs(a - b)]),
    ),
    // A total follows its parts, or they follow it, so they are the amounts nearest to it.
    ...terms.map((_, i) => terms.slice(0, i + 1).reduce((sum, term) => sum + term)),
    ...products(terms, differences),
    ...products(parts, [...counts, ...shares]),
    ...sumsOf(terms).flatMap((sum) => [...terms.map((term) => sum + term), ...products([sum], [...counts, ...shares])]),
  ];
}

/** What one step gives from the figures near the claim. */
function nearbyResults(claimed: Quantity, { shown, nearby }: Operands): number[] {
  const all = [...shown, ...nearby];
  const terms = valuesOf(all, claimed.unit);
  return [
    terms.length > 2 ? terms.reduce((sum, term) => sum + term) : Number.NaN,
    ...sumsOf(terms),
    ...products(terms, claimed.unit === "money" ? countsIn(all) : []),
    ...products(terms, claimed.unit === "percent" ? [] : sharesIn(all)),
    ...quotients(terms, claimed.unit === "money" || claimed.unit === "" ? countsIn(shown) : []),
  ];
}

/** A date with no year is taken to be the nearest one to today. */
function momentOf({ value, year }: Quantity, today: string): number {
  const day = [Math.floor(value / 100), value % 100].map((part) => String(part).padStart(2, "0")).join("-");
  const thisYear = Number(today.slice(0, 4));
  const distance = (moment: number): number => Math.abs(moment - minutesOf(today));
  const moments = (year ? [year] : [thisYear, thisYear + 1, thisYear - 1]).map((each) => minutesOf(`${each}-${day}`));
  return moments.reduce((best, moment) => (distance(moment) < distance(best) ? moment : best));
}

function movedBy(from: number, { value, isWorkingDays }: Quantity): number[] {
  return [1, -1].flatMap((sign) => {
    if (isWorkingDays) return [addWorkingDays(from, (sign * value) / DAY)];
    if (value % MONTH !== 0) return [from + sign * value];
    // A term of months ends on the same day of the month, or on the day before.
    const later = addMonths(from, (sign * value) / MONTH);
    return [from + sign * value, later, ...(value > MONTH ? [later - DAY] : [])];
  });
}

function followsAsDate(claimed: Quantity, { shown, beside, nearby, published, weekdays, today }: Operands): boolean {
  const moments = (all: Quantity[]): number[] => ofUnit(all, "date").map((date) => momentOf(date, today));
  const terms = (all: Quantity[]): Quantity[] => ofUnit(all, "duration").filter(({ value }) => value % DAY === 0);
  const moved = (from: number[], by: Quantity[]): number[] =>
    from.flatMap((each) => by.flatMap((term) => movedBy(each, term)));
  const starts = [...moments(shown), minutesOf(today), ...moments(nearby)];
  const stated = terms(beside);
  // A sentence that names its term has shown its sum, so no other term may stand in.
  const byTerm =
    stated.length > 0
      ? moved(starts, stated)
      : [
          ...moved(starts, [...terms(shown).slice(0, 2), ...terms(nearby).slice(0, 4)]),
          ...moved(moments(beside), terms(published)),
          ...moments(shown)
            .slice(0, 2)
            .map((moment) => moment + DAY),
        ];
  const ends = [
    ...byTerm,
    ...crossed(starts, WITHIN_A_WEEK, (from, by) => from + by).filter((moment) => weekdays.includes(weekdayOf(moment))),
    minutesOf(today),
    minutesOf(today) + DAY,
    addMonths(minutesOf(`${today.slice(0, 8)}01`), 1),
  ];
  return ends.map(dateOf).some(({ value, year }) => value === claimed.value && (claimed.year ?? year) === year);
}

/** The days between two dates. A period that the draft shows may count both its ends. */
function spansBetween(dates: Quantity[], today: string, isInclusive: boolean): number[] {
  const moments = [minutesOf(today), ...ofUnit(dates, "date").map((date) => momentOf(date, today))];
  return moments.flatMap((a, i) => moments.slice(0, i).map((b) => Math.abs(a - b) + (isInclusive ? DAY : 0)));
}

const isAmong = (results: number[], { value }: Quantity): boolean =>
  results.some((result) => Math.abs(result - value) < 0.0051);

/** True when the draft shows the sum that gives the figure, or one factor of it in the same sentence. */
export function isShownSum(claimed: Quantity, { shown, beside, nearby, published, today }: Operands): boolean {
  if (claimed.unit === "date" || claimed.unit === "time") return false;
  const spans = [true, false].flatMap((isInclusive) => spansBetween(shown, today, isInclusive));
  const byUnit: Partial<Record<Quantity["unit"], number[]>> = {
    duration: [...spans, ...sumsOf(valuesOf(shown, "time"))],
    "": spans.map((span) => span / DAY),
    money: [
      ...products(
        valuesOf(beside, "money"),
        valuesOf(nearby, "").filter((count) => count > 1),
      ),
      ...products(
        valuesOf(published, "money"),
        valuesOf(beside, "").filter((count) => count > 1),
      ),
    ],
  };
  return isAmong([...shownResults(claimed, shown), ...(byUnit[claimed.unit] ?? [])], claimed);
}

/** True when a person would work the figure out from the others: a sum, a product, a share, or a date moved by a term. */
export function follows(claimed: Quantity, operands: Operands): boolean {
  const all = [...operands.shown, ...operands.nearby];
  if (claimed.unit === "date") return followsAsDate(claimed, operands);
  if (claimed.unit === "time") {
    const terms = valuesOf([...all, ...operands.published], "duration");
    return valuesOf(all, "time").some((from) => terms.includes(Math.abs(claimed.value - from)));
  }
  const years = ofUnit(all, "date").flatMap(({ year }) =>
    valuesOf(operands.beside, "duration").map((term) => (year ?? Number.NaN) + term / (12 * MONTH)),
  );
  const fromDates =
    claimed.unit === "duration"
      ? [
          ...[true, false].flatMap((isInclusive) => spansBetween(all, operands.today, isInclusive)),
          ...sumsOf(valuesOf(all, "time")),
        ]
      : claimed.unit === ""
        ? years
        : [];
  return isShownSum(claimed, operands) || isAmong([...nearbyResults(claimed, operands), ...fromDates], claimed);
}
