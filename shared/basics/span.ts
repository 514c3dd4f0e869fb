/** `[start, end)` in UTF-16 units. */
export type Span = [start: number, end: number];

export const overlaps = (a: Span, b: Span): boolean => a[0] < b[1] && b[0] < a[1];

export const spanOfMatch = (match: RegExpExecArray): Span => [match.index, match.index + match[0].length];

/** The matches of a global pattern. `matchAll` copies its pattern at every call, which for a long one costs more than the search. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === "") pattern.lastIndex += 2;
  }
  return matches;
}

export const spansOf = (text: string, pattern: RegExp): Span[] => matchesOf(text, pattern).map(spanOfMatch);

/** Sorts by position and drops what overlaps an earlier item. Of two that start together the longer stays. */
export function withoutOverlaps<T extends { span: Span }>(items: readonly T[]): T[] {
  let reached = 0;
  return items
    .toSorted((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1])
    .filter(({ span }) => {
      if (span[0] < reached) return false;
      reached = span[1];
      return true;
    });
}

export interface Edit {
  span: Span;
  text: string;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let reached = 0;
  for (const edit of withoutOverlaps(edits)) {
    result += text.slice(reached, edit.span[0]) + edit.text;
    reached = edit.span[1];
  }
  return result + text.slice(reached);
}

/** The text with spaces in place of the spans, so that every other position stays. */
export const blanked = (text: string, spans: readonly Span[]): string =>
  applyEdits(
    text,
    spans.map((span) => ({ span, text: " ".repeat(span[1] - span[0]) })),
  );

/** The index of the last item whose position is at or before `position`, or -1. The items are sorted. */
export function lastAtOrBefore<T>(items: readonly T[], position: number, positionOf: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (positionOf(items[middle] as T) <= position) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
