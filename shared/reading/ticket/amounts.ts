import { keptByText } from "../../basics/kept-by-text.ts";
import { withWords } from "../languages/packs.ts";
import { type Quantity, quantitiesIn } from "../text/quantities.ts";
import type { DataRecord, Field } from "./records.ts";

const IN_HUNDREDTHS = withWords(/(?<!\p{L})<amounts.in_hundredths>(?!\p{L})/u);
const MONEY = withWords(/<amounts.money>/);

/** The period that a field's name states, as in `logins_30d` or `orders_last_6_months`. */
const periodsIn = (name: string): Quantity[] =>
  /\d ?\p{L}/u.test(name)
    ? quantitiesIn(name.replace(/(?<=\d) ?d\b/, " days")).filter(({ unit }) => unit === "duration")
    : [];

export const quantitiesOfField = (field: Field): Quantity[] => [...quantitiesOfValue(field), ...periodsIn(field.name)];

const measuresIn = (text: string): Quantity[] =>
  quantitiesIn(text).filter(({ unit }) => unit !== "" && unit !== "money");
const namesAUnit = keptByText(300_000, (word) => measuresIn(`5 ${word}`).length > 0);

/** A field's name gives its number a unit: `days_since_delivery: 6`, `amount_kopecks: 632000`. */
function quantitiesOfValue({ name, value }: Field): Quantity[] {
  if (typeof value !== "number" && !/^-?\d+(?:\.\d+)?$/.test(String(value))) return quantitiesIn(String(value));
  const number = Math.abs(Number(value));
  const named = name
    .split(" ")
    .filter((word) => /^\D/.test(word) && namesAUnit(word))
    .flatMap((word) => measuresIn(`${number} ${word}`));
  const plain: Quantity = { unit: "", value: number, span: [0, 0] };
  if (IN_HUNDREDTHS.test(name)) return [{ ...plain, unit: "money", value: number / 100 }, plain];
  if (number < 1) return [plain, { ...plain, unit: "percent", value: number * 100 }];
  return MONEY.test(name) ? [plain, { ...plain, unit: "money", alternative: number / 100 }] : [plain, ...named];
}

export interface Amount {
  value: number;
  currency: string | undefined;
  /** True for a whole number whose name gives no unit, since many payment systems count in cents. */
  mayBeHundredths: boolean;
}

const AMOUNT = withWords(/<amounts.amount>/);
const OF_THE_SALE = withWords(/<amounts.of_the_sale>/);

/** The amounts of one thing in a record. Fields that name the thing come first, and the sale's own amounts last. */
export function amountsOf({ fields }: DataRecord, thing: RegExp): Amount[] {
  const currency = fields.find(({ name, value }) => /currency/.test(name) && /^[a-z]{3}$/i.test(String(value)))?.value;
  const amounts = fields
    .filter(
      ({ name }) =>
        (AMOUNT.test(name) || thing.test(name)) &&
        !/(?:^| )(?:id|date|at|on|count|days|number|ref|reference)$/.test(name),
    )
    .flatMap(({ name, value }) =>
      (typeof value === "number" ? [{ value: Math.abs(value) } as Partial<Quantity>] : quantitiesIn(String(value)))
        .filter(({ unit }) => !unit || unit === "money")
        .map(({ value = 0, unit, currency: written }) => ({
          rank: thing.test(name) ? 0 : OF_THE_SALE.test(name) ? 2 : 1,
          value: IN_HUNDREDTHS.test(name) ? value / 100 : value,
          currency: written ?? (currency ? String(currency).toUpperCase() : undefined),
          mayBeHundredths: !unit && !IN_HUNDREDTHS.test(name) && Number.isInteger(value),
        })),
    );
  const best = amounts.reduce((least, { rank }) => Math.min(least, rank), 2);
  return amounts.filter(({ rank }) => rank === best).map(({ rank: _, ...amount }) => amount);
}
