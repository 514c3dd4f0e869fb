import { mapStrings } from "../../basics/json.ts";
import { applyEdits, type Edit, lastAtOrBefore, type Span, withoutOverlaps } from "../../basics/span.ts";
import type { Masked } from "../../domain/text.ts";
import type { Known } from "./find.ts";
import { identityOf } from "./identity.ts";
import { isContact, type Kind } from "./kinds.ts";
import { addressIdentities } from "./mask-addresses.ts";
import { nameMasker } from "./mask-names.ts";
import { valueFinder } from "./replace.ts";

export interface Masker {
  text(text: string): Masked;
  /** Masks a text whole, and gives a way to cut it by its own spans. Cutting first could split a value and hide it. */
  cutter(text: string): (span: Span) => Masked;
  /** The JSON of the data, masked string by string so that no escape hides a value. */
  json(data: unknown): Masked;
  /** Puts contacts and names back. The placeholders of secrets, cards and ids stay. */
  restore(text: string): string;
}

/** Data whose every text has been masked. Its keys are the caller's own. */
export type MaskedData = Masked | "" | number | boolean | undefined | MaskedData[] | { [key: string]: MaskedData };

export const maskedJson = (data: MaskedData): Masked => JSON.stringify(data) as Masked;

export const PLACEHOLDER = /\[[A-Z_]{4,13}_\d+(?:\/\p{L}+)?\]/gu;

/** One placeholder for each value, such as [PHONE_2], the same wherever and however the value is written. */
export function maskerOf({ values }: Pick<Known, "values">): Masker {
  const ofKind = (wanted: Kind): string[] => [...values].flatMap(([value, kind]) => (kind === wanted ? [value] : []));
  const placeholders = new Map<string, string>();
  const contacts = new Map<string, string>();
  const numbers = new Map<Kind, Map<string, number>>();
  function add(kind: Kind, written: string, identity: string): void {
    const seen = numbers.get(kind) ?? new Map<string, number>();
    numbers.set(kind, seen.set(identity, seen.get(identity) ?? seen.size + 1));
    const placeholder = `[${kind.toUpperCase()}_${seen.get(identity)}]`;
    placeholders.set(written, placeholder);
    if (isContact(kind) && !contacts.has(placeholder)) contacts.set(placeholder, written);
  }
  for (const [written, identity] of addressIdentities(ofKind("address"))) add("address", written, identity);
  for (const [value, kind] of values)
    if (kind !== "name" && kind !== "address") add(kind, value, identityOf(kind, value));

  const names = nameMasker(ofKind("name"));
  const find = valueFinder(placeholders.keys());
  const editsOf = (text: string): Edit[] =>
    withoutOverlaps([
      ...find(text).map((span) => ({ span, text: placeholders.get(text.slice(...span)) as string })),
      ...names.edits(text),
    ]);
  const mask = (text: string): Masked => applyEdits(text, editsOf(text)) as Masked;
  return {
    text: mask,
    cutter(text) {
      const edits = editsOf(text);
      return ([start, end]) => {
        const after = (position: number, side: 0 | 1): number =>
          lastAtOrBefore(edits, position, ({ span }) => span[side]) + 1;
        const inside = edits.slice(after(start, 1), after(end - 1, 0));
        return applyEdits(
          text.slice(start, end),
          inside.map(({ span, text }) => ({ span: [Math.max(0, span[0] - start), span[1] - start], text })),
        ) as Masked;
      };
    },
    json: (data) => JSON.stringify(mapStrings(data, mask)) as Masked,
    restore: (text) => names.restore(text.replace(PLACEHOLDER, (found) => contacts.get(found) ?? found)),
  };
}
