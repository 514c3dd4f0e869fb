import { once } from "../../basics/once.ts";
import type { Quantity } from "./quantities.ts";
import { DAY } from "./quantities.ts";

export const near = (a: number, b: number): boolean => Math.abs(a - b) < 0.005;
export const isMoment = ({ unit }: Quantity): boolean => unit === "date" || unit === "time";

/** A dollar sign is also Canada's and Australia's. A currency that is not given agrees with any. */
export const isSameCurrency = (a: string | undefined, b: string | undefined): boolean =>
  !a || !b || a === b || (a.endsWith("D") && b.endsWith("D"));

/** A date also gives its day and year as plain numbers, and a full hour gives its hour. */
function plainValuesOf({ unit, value, alternative, year }: Quantity): (number | undefined)[] {
  if (unit === "date") return [value % 100, year];
  return unit === "time" ? [value / 60, (value / 60) % 12] : [value, alternative];
}

/** Whether a figure in a draft says the same as a known one. */
export function agrees(claimed: Quantity, known: Quantity): boolean {
  // "21.01" in a source is read as a number, and may be a date.
  if (claimed.unit === "date" && known.unit === "")
    return near((claimed.value % 100) + Math.floor(claimed.value / 100) / 100, known.value);
  if (claimed.unit === "" || known.unit === "") {
    const [plain, other] = claimed.unit === "" ? [claimed, known] : [known, claimed];
    if (plain === known && (isMoment(claimed) || (known.noun !== undefined && known.isSpelled)))
      return claimed.unit === "time" && plainValuesOf(claimed).includes(known.value);
    return plainValuesOf(other).some((value) => value !== undefined && near(value, plain.value));
  }
  // "19h" is read as a span of time, and may be an hour of the day.
  if ([claimed, known].some(({ unit }) => unit === "time") && [claimed, known].some(({ unit }) => unit === "duration"))
    return claimed.value === known.value && claimed.value >= 5 * 60;
  if (claimed.unit !== known.unit || !isSameCurrency(claimed.currency, known.currency)) return false;
  if (isMoment(claimed))
    return (
      (!claimed.year || !known.year || claimed.year === known.year) &&
      [claimed.value, claimed.alternative].some(
        (value) => value !== undefined && [known.value, known.alternative].includes(value),
      )
    );
  // A year is 360 days as twelve months, and 365 as days. A gigabyte is 1,000 megabytes or 1,024.
  const slack =
    (claimed.unit === "duration" && claimed.value >= 360 * DAY) || claimed.unit === "size" ? 0.025 * claimed.value : 0;
  return (
    Math.abs(claimed.value - known.value) <= slack + 0.005 ||
    (claimed.unit === "money" && !known.currency && near(claimed.value, known.alternative ?? Number.NaN))
  );
}

/** Two figures that agree share one of these. Sizes and years agree with some slack, so they share their kind. */
function keysOf(figure: Quantity, margin: number): Set<number | string> {
  const { unit, value, alternative } = figure;
  const values = [value, alternative, ...plainValuesOf(figure)].filter((each) => each !== undefined);
  const hasSlack = unit === "size" || (unit === "duration" && value >= 350 * DAY);
  return new Set([
    ...values.flatMap((each) => [Math.floor(each - margin), Math.floor(each + margin)]),
    ...(hasSlack ? [unit] : []),
  ]);
}

/** Makes a search for the items that hold a figure, in their own order. Its cost does not grow with the other items. */
export function holderSearch<T>(items: readonly T[], figuresOf: (item: T) => Quantity[]): (claimed: Quantity) => T[] {
  const index = once(() => {
    const byKey = new Map<number | string, { at: number; known: Quantity }[]>();
    items.forEach((item, at) => {
      for (const known of figuresOf(item))
        for (const key of keysOf(known, 0)) byKey.get(key)?.push({ at, known }) ?? byKey.set(key, [{ at, known }]);
    });
    return byKey;
  });
  function search(claimed: Quantity): T[] {
    const places = new Set<number>();
    for (const key of keysOf(claimed, 0.005))
      for (const { at, known } of index().get(key) ?? []) if (agrees(claimed, known)) places.add(at);
    return [...places].sort((a, b) => a - b).map((at) => items[at] as T);
  }
  // One figure may stand a thousand times on both sides.
  const found = new Map<string, T[]>();
  return (claimed) => {
    const same = [claimed.unit, claimed.value, claimed.alternative, claimed.year, claimed.currency].join();
    if (!found.has(same)) found.set(same, search(claimed));
    return found.get(same) as T[];
  };
}

/** A price, a share or a period, which the company sets. A date or a count may rest on the customer's word. */
export const isTerm = ({ unit }: Quantity): boolean => unit === "money" || unit === "percent" || unit === "duration";
