import type { Span } from "../../basics/span.ts";
import type { RegionKind } from "./markup.ts";
import type { Token } from "./tokens.ts";
import { tokenize } from "./tokens.ts";
export interface Sentence {
  text: string;
  span: Span;
  tokens: Token[];
  region: RegionKind | "body";
  isQuestion: boolean;
}

/** A short text, such as a field's name or value, taken as one sentence. */
export const asSentence = (text: string): Sentence => ({
  text,
  span: [0, text.length],
  tokens: tokenize(text),
  region: "body",
  isQuestion: false,
});
