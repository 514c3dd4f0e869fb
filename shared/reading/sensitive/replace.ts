import type { Span } from "../../basics/span.ts";

const START = 3;
const isLetter = (character = ""): boolean => /\p{L}/u.test(character);
const isDigit = (character = ""): boolean => /\d/.test(character);

/**
 * Makes a finder for many fixed values, which takes the longest at each place. A short value, such as a name, counts
 * only as a whole word or number. One regular expression of them all would overflow on a large request.
 */
export function valueFinder(values: Iterable<string>): (text: string) => Span[] {
  const byStart = new Map<string, Map<number, Set<string>>>();
  for (const value of [...values].sort((a, b) => b.length - a.length)) {
    const byLength = byStart.get(value.slice(0, START)) ?? new Map<number, Set<string>>();
    byStart.set(
      value.slice(0, START),
      byLength.set(value.length, (byLength.get(value.length) ?? new Set<string>()).add(value)),
    );
  }
  const joins = (a?: string, b?: string): boolean => (isLetter(a) && isLetter(b)) || (isDigit(a) && isDigit(b));
  const endAt = (text: string, at: number): number | undefined => {
    for (const [length, sameLength] of byStart.get(text.slice(at, at + START)) ?? []) {
      const end = at + length;
      if (
        sameLength.has(text.slice(at, end)) &&
        (length >= 9 || !(joins(text[at - 1], text[at]) || joins(text[end - 1], text[end])))
      )
        return end;
    }
    return undefined;
  };
  return (text) => {
    const spans: Span[] = [];
    for (let at = 0; byStart.size > 0 && at <= text.length - START; at++) {
      const end = endAt(text, at);
      if (end === undefined) continue;
      spans.push([at, end]);
      at = end - 1;
    }
    return spans;
  };
}
