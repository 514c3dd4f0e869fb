import { once } from "./once.ts";
/** Which comes first in a date such as 03/04/2027. */
export type DateOrder = "dmy" | "mdy";

const LOCALES = ["en", "ru", "de", "es", "fr", "pt"];

/** Each month's names with its number. A name is taken from a whole date, where it has the form that dates use. */
const MONTHS = once(() =>
  LOCALES.flatMap((locale) => {
    const format = new Intl.DateTimeFormat(locale, { day: "numeric", month: "long", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, month): [string, number] => [
      format
        .formatToParts(Date.UTC(2000, month))
        .find(({ type }) => type === "month")
        ?.value.toLowerCase() ?? "",
      month + 1,
    ]);
  }),
);

const CLOCK =
  /[\sT,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?\s*(?:(z|utc|gmt)|(?:utc|gmt)?([+-]\d\d):?(\d\d)?)?$/i;

/** A spreadsheet counts days from this one. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

const padded = (number: number | string = 0): string => String(number).padStart(2, "0");

/** The year, month and day that a date's parts can mean. */
function readingsOf(date: string): Partial<Record<DateOrder, number[]>> {
  const numbers = (date.match(/\d+/g) ?? []).map(Number);
  const words = date.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const month = MONTHS().find(([name]) => words.some((word) => name.startsWith(word)))?.[1];
  const [a = 0, b = 0, c = 0] = numbers;
  if (month) return numbers.length === 2 ? { dmy: a > 31 ? [a, month, b] : [b, month, a] } : {};
  if (numbers.length !== 3 || words.length > 0) return {};
  if (a > 31) return { dmy: [a, b, c] };
  // Nobody writes the month first between dots.
  return date.includes(".") ? { dmy: [c, b, a] } : { dmy: [c, b, a], mdy: [c, a, b] };
}

function isoDate([year = 0, month, day]: number[]): string | undefined {
  const date = `${year < 100 ? 2000 + year : year}-${padded(month)}-${padded(day)}`;
  const time = Date.parse(date);
  return /^\d{4}-/.test(date) && !Number.isNaN(time) && new Date(time).toISOString().startsWith(date)
    ? date
    : undefined;
}

/**
 * What a date or a time can mean as people and spreadsheets write it, in ISO form: none, one, or one for each order of
 * day and month. Two orders that give the same day count as one. A time keeps its zone, and gets none if it had none.
 */
export function timesIn(written: string): Partial<Record<DateOrder, string>> {
  const text = written.trim();
  if (text.length > 60) return {};
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return { dmy: text };
  if (/^\d{10}(?:\d{3})?$/.test(text)) return { dmy: new Date(Number(text.padEnd(13, "0"))).toISOString() };
  if (/^\d{5}(?:[.,]\d+)?$/.test(text)) {
    const seconds = Math.round(Number(text.replace(",", ".")) * 86_400);
    return { dmy: new Date(SERIAL_EPOCH + seconds * 1000).toISOString().slice(0, 19) };
  }
  const [clock = "", hours, minutes, seconds, half, utc, offset, offsetMinutes] = CLOCK.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  const zone = utc ? "Z" : offset ? `${offset}:${padded(offsetMinutes)}` : "";
  const time = clock && `T${padded(hour)}:${minutes}:${padded(seconds)}${zone}`;
  const readings = Object.entries(readingsOf(text.slice(0, text.length - clock.length))).flatMap(([order, parts]) => {
    const date = isoDate(parts);
    return date && !Number.isNaN(Date.parse(date + time)) ? [[order, date + time]] : [];
  });
  return Object.fromEntries(readings[0]?.[1] === readings[1]?.[1] ? readings.slice(0, 1) : readings);
}

/** The one time that a text means, given the order if it is known. Undefined when it means none, or could mean two. */
export function timeIn(written: string, order?: DateOrder): string | undefined {
  const times = timesIn(written);
  return times.dmy && times.mdy ? order && times[order] : (times.dmy ?? times.mdy);
}

export const isAmbiguous = (written: string): boolean => Object.keys(timesIn(written)).length > 1;

/** The order that a column's dates show, by a day past the twelfth. */
export function orderShownBy(column: string[]): DateOrder | undefined {
  const shown = column.flatMap((text) => {
    const [first = 0, second = 0] = /^\s*(\d\d?)[/-](\d\d?)[/-]/.exec(text)?.slice(1).map(Number) ?? [];
    return first > 12 ? ["dmy" as const] : second > 12 ? ["mdy" as const] : [];
  });
  return new Set(shown).size === 1 ? shown[0] : undefined;
}
