import type { Span } from "../../basics/span.ts";
import { matchesOf } from "../../basics/span.ts";
import { withWords, wordsNamed } from "../languages/packs.ts";
import { isMonthName, startsWithMonth } from "./calendar.ts";

/** A full stop after one of these ends no sentence. */
const ABBREVIATIONS = wordsNamed("sentence.abbreviations");
/** These end a sentence only when a capital letter follows. */
const ENDS_BEFORE_CAPITAL = wordsNamed("sentence.ends_before_capital");
const BOUNDARY = /\n|[.!?…]{1,6}["»”)]?(?=\s|$)|(?<=\p{Ll}{2})[.!?](?=\p{Lu}\p{Ll}+ )/gu;
const LIST_MARK = /^[\s>]*(?:(?:\d{1,2}[.)]|[-*•–—])\s+)?/;

/** German writes a full stop after the day: "vom 3. bis 5. Juni". */
const isInDate = (rest: string): boolean => startsWithMonth(rest.replace(/^ (?:bis(?: zum)?|und) \d{1,2}\./, ""));

function endsSentence(text: string, start: number, mark: RegExpExecArray): boolean {
  if (mark[0] !== ".") return true;
  const before = text.slice(Math.max(start, mark.index - 12), mark.index);
  const word = /\p{L}*$/u.exec(before)?.[0].toLowerCase() ?? "";
  const next = /\S/.exec(text.slice(mark.index + 1, mark.index + 5))?.[0] ?? "";
  if (mark.index - start < 8 && /^\s*\d{1,2}$/.test(before)) return false;
  if (/(?<![\d.,:])\d{1,2}$/.test(before) && isInDate(text.slice(mark.index + 1, mark.index + 30))) return false;
  // A short word between a comma and a number is an abbreviation in any language, as in "410, ap. 72".
  if (/, \p{Ll}{2,4}$/u.test(before) && /^\. \d+(?![\d]*[.)] )/.test(text.slice(mark.index, mark.index + 9)))
    return false;
  if (ENDS_BEFORE_CAPITAL.has(word) || /[ap]\.m$/i.test(before)) return /\p{Lu}/u.test(next);
  if (ABBREVIATIONS.has(word) || (word.length === 1 && !/\d\p{L}$/u.test(before))) return false;
  const mayBeShort = withWords(/<sentence.short_unit>/).test(word) || (word.length <= 4 && isMonthName(word));
  return !(mayBeShort && /[\p{Ll}\d]/u.test(next));
}

/** The spans of a text's sentences, without list marks and surrounding space. A line break always ends one. */
export function sentenceSpans(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const cutAt = (end: number): void => {
    const piece = text.slice(start, end);
    const from = start + (LIST_MARK.exec(piece)?.[0].length ?? 0);
    const to = start + piece.trimEnd().length;
    if (to > from) spans.push([from, to]);
    start = end;
  };
  for (const mark of matchesOf(text, BOUNDARY)) if (endsSentence(text, start, mark)) cutAt(mark.index + mark[0].length);
  cutAt(text.length);
  return spans;
}

const LONGEST_PIECE = 1000;
/** No card number or key has a space after a word in lower case, so a cut there leaves each of them whole. */
const SAFE_CUT = /(?<=\p{Ll}{3}[,;]?) /gu;

/** A source's sentence in pieces that are short enough to cite. A usual sentence is one piece. */
export function piecesOfSentence(text: string): Span[] {
  const pieces: Span[] = [];
  let start = 0;
  for (const { index } of text.length > LONGEST_PIECE ? matchesOf(text, SAFE_CUT) : []) {
    if (index - start < LONGEST_PIECE / 2) continue;
    pieces.push([start, index]);
    start = index + 1;
  }
  return [...pieces, [start, text.length]];
}
