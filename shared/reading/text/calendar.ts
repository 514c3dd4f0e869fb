import { blanked, type Span } from "../../basics/span.ts";
import { filled, withWords } from "../languages/packs.ts";

/** A date as month × 100 + day, or a time of day in minutes. */
export interface Moment {
  unit: "date" | "time";
  value: number;
  /** Another reading: 03/04 with day and month swapped, or "5" as 17:00. */
  alternative?: number;
  year?: number;
  span: Span;
}

const MONTHS = Array.from({ length: 12 }, (_, i) => filled(`<month.${i + 1}>`));
const MONTH = `(${MONTHS.join("|")})(?!\\p{L})\\.?`;
const MONTH_PATTERNS = MONTHS.map((names) => new RegExp(`^(?:${names})$`, "i"));
const WEEKDAY_SLOTS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"].map(
  (day) => `<weekday.${day}>`,
);
const WEEKDAY = `(?:${WEEKDAY_SLOTS.join("|")})`;
const DAY = String.raw`(\d{1,2})(?:<calendar.ordinal>|[º°.])?`;
const YEAR = String.raw`(?:,? (?:de )?((?:19|20)\d\d)(?!\d))?`;
const UNTIL = " ?(?:[-–—]|<calendar.until>) ?";

export const isMonthName = (word: string): boolean => MONTH_PATTERNS.some((pattern) => pattern.test(word));

/** True when a text starts with a month's name, as it does after the full stop of "am 5. Juni". */
export const startsWithMonth = (text: string): boolean => {
  const word = /^ (\p{L}+)/u.exec(text)?.[1] ?? "";
  return isMonthName(word) && word !== "May";
};

type Reading = Omit<Moment, "span">;

function date(month: number, day: number, year?: string, mayBeSwapped = false): Reading[] {
  const alternative = mayBeSwapped && day <= 12 ? day * 100 + month : undefined;
  if (month > 12 && alternative) return date(day, month, year);
  return month >= 1 && month <= 12 && day >= 1 && day <= 31
    ? [{ unit: "date", value: month * 100 + day, alternative, year: year?.length === 4 ? Number(year) : undefined }]
    : [];
}

const monthOf = (name = ""): number => MONTH_PATTERNS.findIndex((pattern) => pattern.test(name)) + 1;

function time(hour?: string, minute?: string, half = ""): Reading[] {
  const [h, m] = [Number(hour), Number(minute ?? 0)];
  if (h > 24 || m > 59) return [];
  const isAfternoon = withWords(/^<calendar.afternoon>/i).test(half);
  const hours = half ? (h % 12) + (isAfternoon ? 12 : 0) : h % 24;
  return [
    {
      unit: "time",
      value: hours * 60 + m,
      alternative: !half && h < 12 && !hour?.startsWith("0") ? (h + 12) * 60 + m : undefined,
    },
  ];
}

const HALF = String.raw`(<calendar.half_of_day>)(?!\p{L})`;

const FORMS: [source: string, read: (parts: (string | undefined)[]) => Reading[]][] = [
  [
    String.raw`(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)?)?`,
    ([y, m, d, h, min]) => [...date(Number(m), Number(d), y), ...(h ? time(h, min) : [])],
  ],
  [
    String.raw`(\d{1,2})([./])(\d{1,2})\2(\d{4}|\d\d)(?![.\d]\d)`,
    ([d, mark, m, y]) => date(Number(m), Number(d), y, mark === "/"),
  ],
  [
    `(?:(?<!<calendar.house> )${DAY}${UNTIL}(?:${WEEKDAY}\\p{L}*,? )?)?${DAY} (?:of |de )?${MONTH}${YEAR}`,
    ([from, d, m, y]) => [from, d].flatMap((day) => (day ? date(monthOf(m), Number(day), y) : [])),
  ],
  [
    `${MONTH} (?:the )?${DAY}(?:(?:[-–]| and | to | or )${DAY}(?! ?[ap]\\.?m))?(?![\\d:])${YEAR}`,
    ([m, d, to, y]) => [d, to].flatMap((day) => (day ? date(monthOf(m), Number(day), y) : [])),
  ],
  [
    String.raw`(\d{1,2})(?:[:.](\d\d))?${UNTIL}(\d{1,2})(?:[:.](\d\d))? ?${HALF}`,
    ([h, m, h2, m2, half]) => [...time(h, m), ...time(h2, m2, half)],
  ],
  [String.raw`(\d{1,2})(?:[:.](\d\d))?(?::\d\d)? ?(?:<calendar.o_clock> )?${HALF}`, ([h, m, half]) => time(h, m, half)],
  [
    String.raw`(\d{1,2})(?:[:.](\d\d))?${UNTIL}(\d{1,2})(?:[:.](\d\d))? Uhr`,
    ([h, m, h2, m2]) => [...time(h, m), ...time(h2, m2)],
  ],
  [String.raw`(\d{1,2})(?:[:.](\d\d))? Uhr`, ([h, m]) => time(h, m)],
  [String.raw`(\d{1,2})(?:h| h )(\d\d)(?![\d\p{L}]| min)`, ([h, m]) => time(h, m)],
  [String.raw`(\d{1,2}):(\d\d)(?::\d\d)?(?!\d)`, ([h, m]) => time(h, m)],
  [
    String.raw`<calendar.from_hour> (\d{1,2}) <calendar.to_hour> (\d{1,2})(?: <calendar.o_clock>|(?=[.,;]|$))`,
    ([h, h2]) => [...time(h), ...time(h2)],
  ],
  [
    String.raw`(?<=(?:^|\s)<calendar.before_date> )(\d\d)\.(0\d|1[0-2])(?![\d.]\d| ?(?:%|₽|<calendar.currency_initial>))`,
    ([d, m]) => date(Number(m), Number(d)),
  ],
  [String.raw`(?<!/)(\d\d)/(\d\d)(?![\d/])`, ([d, m]) => date(Number(m), Number(d), undefined, true)],
  [String.raw`<calendar.noon>(?!\p{L})`, () => time("12")],
  [String.raw`<calendar.midnight>(?!\p{L})`, () => time("00")],
];
const PATTERNS = FORMS.map(
  ([source, read]) => [new RegExp(`(?<![\\p{L}\\d]|\\d[.:]|(?<!-\\d)\\d/)(?:${filled(source)})`, "giu"), read] as const,
);

/** Dates and times of day, however they are written. */
export function momentsIn(text: string): Moment[] {
  if (!withWords(/\d|<calendar.noon>|<calendar.midnight>/iu).test(text)) return [];
  const moments: Moment[] = [];
  let rest = text;
  for (const [pattern, read] of PATTERNS) {
    rest = rest.replace(pattern, (whole: string, ...more: unknown[]) => {
      const start = more.at(-2) as number;
      const readings = read(more.slice(0, -2) as string[]);
      for (const reading of readings) moments.push({ ...reading, span: [start, start + whole.length] });
      return readings.length > 0 ? " ".repeat(whole.length) : whole;
    });
  }
  return moments;
}

const WEEKDAYS = WEEKDAY_SLOTS.map((day) => new RegExp(filled(`(?<!\\p{L})${day}`), "iu"));

/** The days of the week that a text names, from Sunday as 0. */
export const weekdaysIn = (text: string): number[] => WEEKDAYS.flatMap((names, day) => (names.test(text) ? [day] : []));

const PERIODS = [
  ...MONTHS.map((names, i) => ({ names, first: i + 1, last: i + 1 })),
  ...[1, 2, 3, 4].map((n) => ({ names: filled(`<quarter.${n}>`), first: 3 * n - 2, last: 3 * n })),
].map(({ names, ...months }) => ({ ...months, pattern: new RegExp(`(?<![\\p{L}\\d])(?:${names})(?!\\p{L})`, "iu") }));

/** The first and last days of each month and quarter that a text names as a whole, as in "all of November". */
export function periodEndsIn(text: string, year: number): Moment[] {
  // In lower case, "may" is a verb.
  const withoutDates = blanked(
    text,
    momentsIn(text).map(({ span }) => span),
  ).replace(/\bmay\b/g, "");
  return PERIODS.filter(({ pattern }) => pattern.test(withoutDates))
    .flatMap(({ first, last }) => [...date(first, 1), ...date(last, new Date(Date.UTC(year, last, 0)).getUTCDate())])
    .map((reading) => ({ ...reading, span: [0, 0] }));
}
