import type { Route } from "../../../shared/domain/verdict.ts";
import type { Message } from "../../../shared/messages/catalog.ts";
import englishCatalog from "../../../shared/messages/catalogs/en.json" with { type: "json" };
import russianCatalog from "../../../shared/messages/catalogs/ru.json" with { type: "json" };
import { filled, type Language } from "./language.ts";
import english from "./strings.en.json" with { type: "json" };
import russian from "./strings.ru.json" with { type: "json" };

export interface Words {
  language: Language;
  /** One of the panel's own strings. */
  say(key: keyof typeof english, values?: Message["values"]): string;
  /** What people call an issue code, a severity or a team. A company's own code is shown as it is. */
  term(name: string): string;
  /** A verdict's message. One that this build's catalog lacks is given as the gateway wrote it. */
  reword(message: Message | undefined, asWritten: string): string;
  reason(route: Route): string;
}

const STRINGS: Record<Language, typeof english> = { en: english, ru: russian };
const CATALOGS: Record<Language, Record<string, string>> = { en: englishCatalog, ru: russianCatalog };

export function wordsIn(language: Language): Words {
  const catalog = CATALOGS[language];
  const term = (name: string): string => catalog[`term.${name}`] ?? name;

  /** A reason's values are codes. The `reviewer.` wording leaves out advice that only an operator could follow. */
  function sentenceOf({ key, values = {} }: Message): string | undefined {
    const entry = catalog[`reviewer.${key}`] ?? catalog[key];
    const terms = Object.entries(values).map(([name, value]) => [name, String(value).split(", ").map(term).join(", ")]);
    return entry && filled(entry, Object.fromEntries(terms));
  }

  return {
    language,
    say: (key, values) => filled(STRINGS[language][key], values),
    term,
    reword(message, asWritten) {
      const entry = message && catalog[message.key];
      return entry ? [filled(entry, message.values), message.note].filter(Boolean).join(" ") : asWritten;
    },
    reason({ wording, reason }) {
      const sentences = wording?.map(sentenceOf);
      return !sentences || sentences.includes(undefined) ? reason : sentences.join(" ").trim();
    },
  };
}

const GAP_MARKS = ["█", englishCatalog["revision.removed"], russianCatalog["revision.removed"]];

/** True when the gateway has hidden or cut something in a text, which is then not fit to send. */
export const hasGap = (text: string): boolean => GAP_MARKS.some((mark) => text.includes(mark));
