import { readdirSync, readFileSync } from "node:fs";
import { once } from "../basics/once.ts";
import type english from "./catalogs/en.json";

/* What people read. Each language has one catalog, and what a catalog lacks is given in English. */

export type MessageKey = keyof typeof english;

/** A language's code, such as "ru". */
export type Language = string;

/** A text that can be shown in any language. `{name}` in the catalog's entry is filled from `values`. */
export interface Message {
  key: string;
  values?: Record<string, string | number>;
  /** Free text to add after it, such as a model's reason. */
  note?: string;
}

/** A text that a team wrote for itself, by language. */
export type Localized = { en: string } & Record<Language, string>;

export type Wording = Message | Localized | string;

const FOLDER = new URL("catalogs/", import.meta.url);

const CATALOGS = new Map<Language, Map<string, string>>(
  readdirSync(FOLDER)
    .sort()
    .map((name) => [
      name.replace(/\.json$/, ""),
      new Map(Object.entries(JSON.parse(readFileSync(new URL(name, FOLDER), "utf8")))),
    ]),
);

/** The languages that have a catalog. */
export const READER_LANGUAGES: Language[] = [...CATALOGS.keys()];

export const isMessageKey = (key: string): key is MessageKey => CATALOGS.get("en")?.has(key) === true;

export const messageOf = (key: MessageKey, values?: Message["values"]): Message => ({ key, ...(values && { values }) });

export const isMessage = (wording: Wording): wording is Message => typeof wording === "object" && "key" in wording;

export const translationOf = (key: string, language: Language): string | undefined => CATALOGS.get(language)?.get(key);

export function textOf(wording: Wording, language: Language = "en"): string {
  if (typeof wording === "string") return wording;
  if (!isMessage(wording)) return wording[language] ?? wording.en;
  const { key, values = {}, note } = wording;
  const entry = translationOf(key, language) ?? translationOf(key, "en") ?? key;
  return [entry.replace(/\{(\w+)\}/g, (slot, name: string) => String(values[name] ?? slot)), note]
    .filter(Boolean)
    .join(" ");
}

/** What people call a decision, an outcome, a queue, a criterion or an issue code. A team's own code is shown as it is. */
export const termIn =
  (language: Language) =>
  (name: string): string =>
    isMessageKey(`term.${name}`) ? textOf({ key: `term.${name}` }, language) : name;

/** The catalog for a language tag such as "ru-RU", or English when there is none. */
export const readerLanguageFor = (tag: string): Language =>
  READER_LANGUAGES.find((language) => language === /^[a-z]*/.exec(tag.toLowerCase())?.[0]) ?? "en";

/** The same wording, with free text after it. */
export function withNote(wording: Wording, note: string): Wording {
  if (typeof wording === "string") return `${wording} ${note}`;
  if (isMessage(wording)) return { ...wording, note };
  return Object.fromEntries(
    Object.entries(wording).map(([language, text]) => [language, `${text} ${note}`]),
  ) as Localized;
}

const asPattern = (entry: string): RegExp =>
  new RegExp(`^${entry.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.{0,2000}?)")}$`, "s");

const ENGLISH_NOTES = once(() =>
  [...(CATALOGS.get("en") ?? [])]
    .filter(([key]) => /^(?:warning|route|file|rule)\./.test(key))
    .map(([key, entry]) => ({ key, pattern: asPattern(entry) })),
);

/** The message that a warning, a reason, or a fault of a file or a rule was written from. Those are passed on in English. */
export function messageBehind(text: string): Message | undefined {
  const found = ENGLISH_NOTES().find(({ pattern }) => pattern.test(text));
  return found && { key: found.key, values: { ...found.pattern.exec(text)?.groups } };
}
