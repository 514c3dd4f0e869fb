import { foldCase } from "../../basics/names.ts";
import type { Span } from "../../basics/span.ts";

const MARKS: Record<string, string> = {
  "«": '"',
  "»": '"',
  "“": '"',
  "”": '"',
  "„": '"',
  "’": "'",
  "‘": "'",
  "–": "-",
  "—": "-",
};
const IGNORED = /[\s\p{Cf}]/u;

/** Folds letter by letter, so that each character of the result has one place in the text. */
function fold(text: string): { folded: string; places: number[] } {
  let folded = "";
  const places: number[] = [];
  for (let i = 0; i < text.length; i++) {
    const letter = foldCase(text[i] as string)[0] as string;
    if (letter === " " || ((letter < "!" || letter > "~") && IGNORED.test(letter))) continue;
    folded += MARKS[letter] ?? letter;
    places.push(i);
  }
  return { folded, places };
}

const isWordCharacter = (character = ""): boolean => /[\p{L}\p{N}]/u.test(character);

/**
 * Where a quote stands in a text, ignoring case, spacing and the style of quotation marks. A quote starts at the
 * start of a word and cuts no number, so "able" is not in "unable", nor "50" in "500".
 */
export function findQuote(text: string, quote: string): Span | undefined {
  const wanted = quote.trim();
  if (!isWordCharacter(wanted)) return undefined;
  const isWhole = ([start, end]: Span): boolean =>
    !(isWordCharacter(text[start - 1]) && isWordCharacter(text[start])) && !/^\d\d$/.test(text.slice(end - 1, end + 1));
  const exact = text.indexOf(wanted);
  if (exact >= 0 && isWhole([exact, exact + wanted.length])) return [exact, exact + wanted.length];
  const { folded, places } = fold(text);
  const needle = fold(wanted).folded;
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + 1)) {
    const span: Span = [places[at] as number, (places[at + needle.length - 1] as number) + 1];
    if (isWhole(span)) return span;
  }
  return undefined;
}
