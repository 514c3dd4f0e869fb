export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
export const WEEK_MS = 7 * DAY_MS;

const UNITS: Record<string, number> = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS, w: WEEK_MS };

/** A date, a time, or a span back from now such as "7d", as milliseconds since the epoch. */
export function timeOf(text: string): number | undefined {
  const [, count, unit = ""] = /^(\d{1,7})([mhdw])$/.exec(text) ?? [];
  if (count) return Date.now() - Number(count) * (UNITS[unit] as number);
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** The day of a time, in UTC, such as 2027-03-01. */
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
