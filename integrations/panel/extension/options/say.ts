import { filled, type Language } from "../../view/language.ts";
import english from "./strings.en.json" with { type: "json" };
import russian from "./strings.ru.json" with { type: "json" };

export type Say = (key: keyof typeof english, values?: Record<string, string | number>) => string;

const STRINGS: Record<Language, typeof english> = { en: english, ru: russian };

export const sayIn =
  (language: Language): Say =>
  (key, values) =>
    filled(STRINGS[language][key], values);
