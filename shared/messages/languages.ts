/** The languages that have word lists. */
export const LANGUAGES = ["en", "ru"] as const;
export type Language = (typeof LANGUAGES)[number];
export type Localized = Record<Language, string>;
