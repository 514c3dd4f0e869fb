import type { Span } from "../../basics/span.ts";
import { spanOfMatch } from "../../basics/span.ts";
export interface Line {
  text: string;
  span: Span;
}

/** The lines that are not blank. */
export const linesOf = (text: string): Line[] =>
  Array.from(text.matchAll(/[^\n]+/g), (match): Line => ({ text: match[0], span: spanOfMatch(match) })).filter((line) =>
    line.text.trim(),
  );
