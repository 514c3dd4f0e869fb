import { matchesOf } from "../../shared/basics/span.ts";
import { near } from "../../shared/reading/text/agreement.ts";
import { addMonths, addWorkingDays, dateOf, minutesOf } from "../../shared/reading/text/dates.ts";
import type { Quantity } from "../../shared/reading/text/quantities.ts";
import { DAY } from "../../shared/reading/text/quantities.ts";

/** A figure that a working may use. */
export interface Operand {
  quantity: Quantity;
  isCustomers: boolean;
  /** Set for the result of an earlier working. */
  origin?: Term["origin"];
}

/** A figure that follows from the evidence. */
export interface Derived {
  quantity: Quantity;
  /** False when it would be an amount that rests on the customer's word, or on no amount at all. */
  mayBeMoney: boolean;
  /** The numbers that its sum uses. */
  from: number[];
}

/** A number, a moment in minutes, or a count of some unit of time, with where it came from. */
interface Term {
  value: number;
  unit: "" | "date" | "time" | "moment" | keyof typeof MOVES;
  /** `amount` holds a sum of the company's, `claimed` one of the customer's, and `constant` nothing from the evidence. */
  origin: "amount" | "claimed" | "count" | "customers_count" | "constant";
}

const inMinutes =
  (size: number) =>
  (from: number, count: number): number =>
    from + count * size;
const MOVES = {
  minute: inMinutes(1),
  hour: inMinutes(60),
  day: inMinutes(DAY),
  week: inMinutes(7 * DAY),
  working_day: addWorkingDays,
  month: addMonths,
  year: (from: number, count: number): number => addMonths(from, 12 * count),
};
const CONSTANTS = [1, 7, 12, 60, 100];
const LONGEST_WORKING = 200;
const MOST_WORKINGS = 40;
const TOKEN =
  /(\d{4}-\d\d-\d\d)(?:[T ](\d\d?:\d\d)(?::\d\d)?Z?)?|(\d\d?:\d\d)|(\d+(?:\.\d+)?) ?(%|(?:working|business) day|minute|hour|day|week|month|year)?|[-+*/()]/g;

class Unsound extends Error {}

const isMoment = ({ unit }: Term): boolean => unit === "date" || unit === "time" || unit === "moment";
const figure = (unit: Quantity["unit"], value: number): Quantity => ({ unit, value, span: [0, 0] });

function quantitiesOf(term: Term): Quantity[] {
  if (!isMoment(term)) return [figure("", term.value)];
  const time = figure("time", ((term.value % DAY) + DAY) % DAY);
  return term.unit === "time" ? [time] : term.unit === "date" ? [dateOf(term.value)] : [dateOf(term.value), time];
}

/** The numbers by which a working may name a figure: 20% as 0.2 too, and 48 hours as 2 days. */
function namesOf({ unit, value, alternative = value }: Quantity): number[] {
  if (unit === "percent") return [value, value / 100];
  if (unit === "date") return [value % 100];
  if (unit === "time") return [];
  return unit === "duration"
    ? [alternative, ...[1, 60, DAY, 7 * DAY, 30 * DAY].map((size) => value / size)]
    : [value, alternative];
}

function originOf(value: number, operands: readonly Operand[]): Term["origin"] {
  const holders = operands.filter(({ quantity }) => namesOf(quantity).some((name) => near(name, value)));
  const earlier = holders.findLast(({ origin }) => origin)?.origin;
  if (earlier && holders.every(({ origin }) => origin)) return earlier;
  const ours = holders
    .filter(({ origin }) => !origin)
    .filter(({ isCustomers }) => !isCustomers)
    .map(({ quantity }) => quantity.unit);
  if (ours.length > 0) return ours.includes("money") || ours.includes("") ? "amount" : "count";
  if (holders.some(({ quantity }) => quantity.unit !== "money")) return "customers_count";
  if (CONSTANTS.includes(value)) return "constant";
  if (holders.length > 0) return "claimed";
  throw new Unsound();
}

function termOf([, date, clock, time, number, word]: RegExpExecArray): Term {
  if (number === undefined) {
    const unit = date && clock ? "moment" : date ? "date" : "time";
    return { value: minutesOf(date, clock ?? time), unit, origin: "count" };
  }
  const unit = word && word !== "%" ? word.replace(/.* /, "working_") : "";
  return { value: Number(number) / (word === "%" ? 100 : 1), unit: unit as Term["unit"], origin: "constant" };
}

/** A term that the evidence holds. A day, month or year more or less needs none, as "the next" does not. */
function knownTerm(token: RegExpExecArray, operands: readonly Operand[]): Term {
  const term = termOf(token);
  if (isMoment(term)) {
    const holds = (own: Quantity): boolean =>
      operands.some(
        ({ quantity }) => quantity.unit === own.unit && [quantity.value, quantity.alternative].includes(own.value),
      );
    if (!quantitiesOf(term).every(holds)) throw new Unsound();
    return term;
  }
  const origin = originOf(Number(token[4]), operands);
  if (origin === "constant" && term.value !== 1 && token[5]) throw new Unsound();
  return { ...term, origin: token[5] && origin === "amount" ? "count" : origin };
}

const ORIGINS: Term["origin"][] = ["claimed", "amount", "count", "customers_count", "constant"];

function combine(a: Term, sign: string, b: Term): Term {
  const direction = sign === "-" ? -1 : 1;
  const isSum = sign === "+" || sign === "-";
  if (isMoment(a) && isMoment(b) && sign === "-") {
    const unit = a.unit === "time" ? "minute" : "day";
    return { value: (a.value - b.value) / (unit === "day" ? DAY : 1), unit, origin: "count" };
  }
  if (isMoment(a) && isSum && b.unit in MOVES)
    return { ...a, value: MOVES[b.unit as keyof typeof MOVES](a.value, direction * b.value) };
  if (isMoment(a) || isMoment(b)) throw new Unsound();
  const origins = [a.origin, b.origin];
  // A constant only converts units. Adding one would let a working reach any figure, but "1 - 20%" and "last - first + 1" need it.
  const addsConstant = [a, b].some(({ origin, value }) => origin === "constant" && value !== 1);
  // An amount over 31 is no day of a month, so a one that is added to it counts nothing.
  const addsOneToMoney =
    origins.includes("constant") && [a, b].some(({ origin, value }) => origin === "amount" && value > 31);
  if (isSum && (addsConstant || addsOneToMoney)) throw new Unsound();
  const addsToAmount = isSum && origins.includes("amount") && origins.includes("customers_count");
  return {
    value: isSum ? a.value + direction * b.value : sign === "*" ? a.value * b.value : a.value / b.value,
    unit: isSum && a.unit === b.unit ? a.unit : "",
    origin: addsToAmount ? "claimed" : (ORIGINS.find((origin) => origins.includes(origin)) ?? "constant"),
  };
}

/** Reads sums, products and brackets, and nothing else. */
function evaluate(expression: string, operands: readonly Operand[]): { result: Term; used: Term[] } {
  const tokens = matchesOf(expression, TOKEN);
  const used: Term[] = [];
  const take = (signs: string): string | undefined =>
    signs.includes(tokens[0]?.[0] ?? " ") ? tokens.shift()?.[0] : undefined;
  const chain = (signs: string, next: () => Term) => (): Term => {
    let term = next();
    for (let sign = take(signs); sign; sign = take(signs)) term = combine(term, sign, next());
    return term;
  };
  function single(): Term {
    if (take("(")) {
      const inner = sum();
      if (!take(")")) throw new Unsound();
      return inner;
    }
    const token = tokens.shift();
    if (!token || !/\d/.test(token[0])) throw new Unsound();
    used.push(knownTerm(token, operands));
    return used.at(-1) as Term;
  }
  const sum = chain("+-", chain("*/", single));
  const result = sum();
  const ones = used.filter(({ origin, value }) => origin === "constant" && value === 1);
  if (tokens.length > 0 || ones.length > 1) throw new Unsound();
  return { result, used };
}

/** The factor from one unit of time to another, as from the minutes of a sum to the hours that it states. Otherwise 1. */
function conversionOf(from: Term["unit"], to: Term["unit"]): number {
  const minutesIn = (unit: Term["unit"]): number => MOVES[unit as keyof typeof MOVES](0, 1);
  return from in MOVES && to in MOVES ? minutesIn(from) / minutesIn(to) : 1;
}

/** The result as the working states it, if that is what its sum gives, to the last digit stated. */
function resultOf(working: string, operands: readonly Operand[]): { result: Term; used: Term[] } {
  const [expression = "", ...sides] = working
    .replace(/[×x](?=[ \d(])/g, "*")
    .replaceAll("÷", "/")
    .replace(/[−–]/g, "-")
    .split(/[=≈]/);
  const [token] = matchesOf(sides.at(-1) ?? "", TOKEN).filter(([text]) => /\d/.test(text));
  if (!token || working.length > LONGEST_WORKING) throw new Unsound();
  const { result, used } = evaluate(expression, operands);
  const stated = termOf(token);
  if (isMoment(result)) {
    const [got, said] = [result, stated].map((term) => quantitiesOf(term).map(({ value }) => value));
    if (!isMoment(stated) || !said?.every((value) => got?.includes(value))) throw new Unsound();
    return { result, used };
  }
  const value = Math.abs(result.value) * conversionOf(result.unit, stated.unit);
  const lastDigit = 10 ** -(token[4]?.split(".")[1]?.length ?? 0) / (token[5] === "%" ? 100 : 1);
  const isRestated = used.some((term) => near(term.value, stated.value) && term.origin !== result.origin);
  if (result.origin === "constant" || isRestated || !(Math.abs(value - stated.value) < lastDigit - 1e-9))
    throw new Unsound();
  return { result: { ...result, value: Number(token[4]) }, used };
}

/**
 * The figures that a model's workings truly give. A working is passed over when it cannot be read, when its result is
 * wrong, or when it uses a number that is not among the operands or the results before it.
 */
export function derive(workings: readonly string[], given: readonly Operand[]): Derived[] {
  const operands = [...given];
  return workings.slice(0, MOST_WORKINGS).flatMap((working) => {
    try {
      const { result, used } = resultOf(working, operands);
      return quantitiesOf(result).map((quantity) => {
        operands.push({ quantity, isCustomers: result.origin === "claimed", origin: result.origin });
        return { quantity, mayBeMoney: result.origin === "amount", from: used.map(({ value }) => value) };
      });
    } catch (error) {
      if (error instanceof Unsound) return [];
      throw error;
    }
  });
}
