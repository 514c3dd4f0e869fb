import { mapStrings } from "../../basics/json.ts";
import { applyEdits } from "../../basics/span.ts";
import { findInData, type Known } from "./find.ts";
import { isContact } from "./kinds.ts";
import { valueFinder } from "./replace.ts";

const FILLER = "█";

export const holdsFiller = (text: string): boolean => text.includes(FILLER);

export const forbiddenValues = ({ values }: Known): string[] =>
  [...values].filter(([, kind]) => !isContact(kind)).map(([value]) => value);

/** Overwrites secrets, cards and government ids with filler of the same length, so that spans stay true. */
export function scrubber(known: Known): (text: string) => string {
  const forbidden = forbiddenValues(known);
  if (forbidden.length === 0) return (text) => text;
  const find = valueFinder(forbidden);
  return (text) =>
    applyEdits(
      text,
      find(text).map((span) => ({ span, text: FILLER.repeat(span[1] - span[0]) })),
    );
}

/** Any data as it may be stored. */
export const scrubbed = <T>(data: T, allowed: readonly string[] = []): T =>
  mapStrings(data, scrubber(findInData(data, allowed)));
