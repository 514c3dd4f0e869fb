/*
 * The rules have no word lists for these languages, so only a model can judge a reply in one. Code still has to read
 * its figures and dates, to verify what the model says of them.
 */
const LOCALES = ["de", "es", "fr", "pt"];

/** The names of a month, counted from 0. */
export const monthNames = (month: number): string[] =>
  LOCALES.map((locale) =>
    new Intl.DateTimeFormat(locale, { month: "long", timeZone: "UTC" }).format(Date.UTC(2000, month)).toLowerCase(),
  );

/** The names of a day of the week, from Sunday as 0. */
export const weekdayNames = (day: number): string[] =>
  LOCALES.map((locale) =>
    new Intl.DateTimeFormat(locale, { weekday: "long", timeZone: "UTC" })
      .format(Date.UTC(2000, 0, 2 + day))
      .replace("-feira", ""),
  );

/** A pattern for a unit's names, with the German dative. French "an" is left out, since it is an English word too. */
export function durationNames(unit: "minute" | "hour" | "day" | "week" | "month" | "year"): string {
  const names = LOCALES.flatMap((locale) => {
    const format = new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay: "long" });
    return [1, 2].flatMap((count) => format.formatToParts(count).filter(({ type }) => type === "unit"));
  });
  return `(?:${[...new Set(names.map(({ value }) => value.toLowerCase()))].filter((name) => name !== "an").join("|")})n?`;
}

/** German joins the kind of day to the word. */
export const WORKING_DAY = "(?:werk|arbeits|bankarbeits|kalender)tag(?:en?)?";

/** Words that are also common English ones, such as "once" and "elf", are left out. */
export const OTHER_NUMBER_WORDS: [number, string][] = [
  [2, "zwei|dos|deux|dois|duas"],
  [3, "drei|tres|trois|três"],
  [4, "vier|cuatro|quatre|quatro"],
  [5, "fünf|cinco|cinq"],
  [6, "sechs|seis"],
  [7, "sieben|siete|sete"],
  [8, "acht|ocho|huit|oito"],
  [9, "neun|nueve|nove"],
  [10, "zehn|diez|dix|dez"],
  [12, "zwölf|doce|douze|doze"],
  [14, "vierzehn|catorce|quatorze|catorze"],
  [15, "fünfzehn|quinze"],
  [30, "dreißig|treinta|trente|trinta"],
];
