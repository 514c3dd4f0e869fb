import type { Route } from "../../../shared/domain/verdict.ts";
import { isMessageKey, type Language, termIn, textOf } from "../../../shared/messages/catalog.ts";

/**
 * A route's reason is written for whoever runs the gate. A reviewer changes no setting, so where the catalog has plainer
 * words for one, under `reviewer.`, they get those. A verdict of stored format 1 has only its English reason.
 */
export function reasonFor({ reason, wording }: Route, language: Language): string {
  const plainly = wording?.map(({ key, values = {} }) => {
    const terms = Object.entries(values).map(([name, value]) => [name, termIn(language)(String(value))]);
    return textOf(
      { key: isMessageKey(`reviewer.${key}`) ? `reviewer.${key}` : key, values: Object.fromEntries(terms) },
      language,
    );
  });
  return plainly?.join(" ").trim() ?? reason;
}
