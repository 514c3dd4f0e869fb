import type { Message } from "../../../shared/messages/catalog.ts";

export type Language = "en" | "ru";

export const languageOf = (tag: string): Language => (/^ru\b/i.test(tag) ? "ru" : "en");

/** A string with each `{name}` filled in. */
export const filled = (entry: string, values: Message["values"] = {}): string =>
  entry.replace(/\{(\w+)\}/g, (slot, name: string) => String(values[name] ?? slot));
