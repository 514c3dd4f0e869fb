import { matchesOf, type Span, spanOfMatch, withoutOverlaps } from "../../basics/span.ts";
import { rootsIn } from "./grammar.ts";
import type { Sentence } from "./sentence.ts";
import { isInstruction } from "./steps.ts";
import { packPhrases } from "./word-list.ts";

/** The name of a button, a menu or a screen. */
export interface Label {
  /** Into the sentence's text. */
  span: Span;
  roots: string[];
}

const BOLD = /\*\*([^*\n]{2,80})\*\*|<(?:b|strong)>([^<\n]{2,80})</g;
const QUOTED = /(?<=[«"“„] ?)\p{Lu}[^«»"“”„\n.,!?]{1,50}(?=[»"”“])/gu;
/** A path's segment has no marked end, so only the word on each side of an arrow is taken. */
const IN_PATH = /\p{Lu}[\p{L}\d-]+(?= (?:>|→|›|->) \p{L})|(?<=\p{L} (?:>|→|›|->) )\p{Lu}[\p{L}\d-]+/gu;
const CAPITALISED = /^ ?(?:the |on )?(\p{Lu}[\p{L}\d-]+(?: \p{Lu}[\p{L}\d-]+){0,3})/u;

const PRESSES = packPhrases("labels.presses");

/** What the writer set in bold. */
export const boldTexts = (submitted: string): string[] =>
  matchesOf(submitted, BOLD).map(([, markdown, html]) => markdown ?? html ?? "");

/** The labels that a sentence sends the reader to: a menu's path, a button, or a name in bold or quotes within a step. */
export function labelsIn(sentence: Sentence, bold: readonly string[], isStepKnown: boolean): Label[] {
  const { text, span } = sentence;
  const pressed = PRESSES.all(sentence).flatMap((match): Span[] => {
    const from = match.span[1] - span[0];
    const [whole = "", name = ""] = CAPITALISED.exec(text.slice(from, from + 80)) ?? [];
    return name ? [[from + whole.length - name.length, from + whole.length]] : [];
  });
  const setOff = [
    ...matchesOf(text, QUOTED).map(spanOfMatch),
    ...bold.flatMap((name): Span[] =>
      /^\p{Lu}[^\d:]+$/u.test(name) && text.indexOf(name) > 0
        ? [[text.indexOf(name), text.indexOf(name) + name.length]]
        : [],
    ),
  ];
  const path = matchesOf(text, IN_PATH).map(spanOfMatch);
  const isStep = path.length > 0 || pressed.length > 0 || !isStepKnown || isInstruction(sentence);
  return withoutOverlaps([...(isStep ? setOff : []), ...pressed, ...path].map((at) => ({ span: at }))).map((label) => ({
    ...label,
    roots: rootsIn(text.slice(...label.span)),
  }));
}
