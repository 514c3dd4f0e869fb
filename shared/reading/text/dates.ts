import { MINUTE_MS } from "../../basics/time.ts";
import type { Quantity } from "./quantities.ts";
import { DAY } from "./quantities.ts";

/* Calendar arithmetic. A moment is a count of minutes since 1970, with no time zone. */

/** From YYYY-MM-DD and HH:MM. It is NaN for a day or an hour that does not exist. */
export const minutesOf = (date = "1970-01-01", time = "00:00"): number =>
  Date.parse(`${date}T${time.padStart(5, "0")}Z`) / MINUTE_MS;

export function dateOf(minutes: number): Quantity {
  const date = new Date(minutes * MINUTE_MS);
  return {
    unit: "date",
    value: (date.getUTCMonth() + 1) * 100 + date.getUTCDate(),
    year: date.getUTCFullYear(),
    span: [0, 0],
  };
}

/** From Sunday as 0. */
export const weekdayOf = (minutes: number): number => new Date(minutes * MINUTE_MS).getUTCDay();

/** A month after 31 January is the last day of February. */
export function addMonths(from: number, count: number): number {
  const date = new Date(from * MINUTE_MS);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + count);
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime() / MINUTE_MS;
}

/** Saturdays and Sundays are skipped. Public holidays are not known. */
export function addWorkingDays(from: number, count: number): number {
  const step = Math.sign(count) * DAY;
  const weeks = Math.floor(Math.max(0, Math.abs(count) - 1) / 5);
  let moment = from + weeks * 7 * step;
  for (let left = Math.abs(count) - weeks * 5; left > 0; ) {
    moment += step;
    if (weekdayOf(moment) % 6 !== 0) left--;
  }
  return moment;
}
