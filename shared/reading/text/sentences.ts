import { keptByText } from "../../basics/kept-by-text.ts";
import type { PlainText } from "../../domain/text.ts";
import type { RegionKind } from "./markup.ts";
import { toPlain } from "./plain.ts";
import type { Sentence } from "./sentence.ts";
import { sentenceSpans } from "./sentence-ends.ts";
import { tokenize } from "./tokens.ts";

const PRECEDENCE: RegionKind[] = ["code", "signature", "quoted", "hidden"];

export function sentencesOf({ text, regions }: Pick<PlainText, "text" | "regions">): Sentence[] {
  const kinds = new Uint8Array(regions.length > 0 ? text.length : 0);
  PRECEDENCE.forEach((kind, rank) => {
    for (const region of regions) if (region.kind === kind) kinds.fill(rank + 1, ...region.span);
  });
  return sentenceSpans(text).map((span) => {
    const sentence = text.slice(...span);
    return {
      text: sentence,
      span,
      tokens: tokenize(sentence, span[0]),
      region: PRECEDENCE[(kinds[span[0]] ?? 0) - 1] ?? "body",
      isQuestion: /\?[!?"»”)]{0,3}$/.test(sentence),
    };
  });
}

/** What the writer says in their own words: no quoted thread, signature or hidden part. */
export const ownSentences = (sentences: Sentence[]): Sentence[] =>
  sentences.filter(({ region }) => region === "body" || region === "code");

/** The sentences of a message or a source. Their spans are into its plain text. The same articles come with ticket after ticket. */
export const readSentences = keptByText(300_000, (submitted): Sentence[] => sentencesOf(toPlain(submitted)));
