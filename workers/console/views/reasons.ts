import type { Route } from "../../../shared/domain/verdict.ts";
import type { Message } from "../../../shared/messages/catalog.ts";
import { isMessageKey, type Language, messageBehind, termIn, textOf } from "../../../shared/messages/catalog.ts";

/**
 * A reason or a warning is written for whoever runs the gate. A reviewer changes no setting, so where the catalog has
 * plainer words for one, under `reviewer.`, they get those.
 */
function plainly({ key, values = {} }: Message, language: Language): string {
  const terms = Object.entries(values).map(([name, value]) => [
    name,
    String(value)
      .split(", ")
      .map(/^(?:field|name|paths|wanted)$/.test(name) ? String : termIn(language))
      .join(", "),
  ]);
  return textOf(
    { key: isMessageKey(`reviewer.${key}`) ? `reviewer.${key}` : key, values: Object.fromEntries(terms) },
    language,
  );
}

/** A warning, or a reason that was stored in English only, in the reader's language. */
export function noteIn(language: Language, english: string): string {
  const message = messageBehind(english);
  return message ? plainly(message, language) : english;
}

export const reasonFor = ({ reason, wording }: Route, language: Language): string =>
  wording
    ?.map((message) => plainly(message, language))
    .join(" ")
    .trim() ?? noteIn(language, reason);
