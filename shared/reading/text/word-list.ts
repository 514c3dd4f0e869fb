import { foldCase } from "../../basics/names.ts";
import type { Span } from "../../basics/span.ts";
import type { Localized } from "../../messages/catalog.ts";
import type { PhrasesName } from "../languages/packs.ts";
import { phrasesNamed } from "../languages/packs.ts";
import type { Sentence } from "./sentence.ts";
import { keyOf, type Token, tokenize } from "./tokens.ts";

/** The tokens `[from, to)` of a sentence, and where they lie in the text. */
export interface Match {
  from: number;
  to: number;
  span: Span;
}

export interface WordList {
  /** The longest phrase at each place where one starts, left to right, without overlaps. */
  all(sentence: Sentence): Match[];
  first(sentence: Sentence): Match | undefined;
  has(sentence: Sentence): boolean;
}

interface Part {
  words: Set<string>;
  prefixes: string[];
  /** How many other words may stand before this part. */
  gap: number;
}

interface Phrase {
  parts: Part[];
  opensClause: boolean;
}

const GAPS: Record<string, number> = { "?": 1, "..": 3, "...": 8 };

function parsePhrase(source: string): Phrase {
  const parts: Part[] = [];
  let gap = 0;
  for (const piece of foldCase(source).replace(/^\^/, "").split(/\s+/)) {
    if (Object.hasOwn(GAPS, piece)) {
      gap += GAPS[piece] as number;
      continue;
    }
    const choices = piece.split("|");
    const prefixes = choices.filter((choice) => choice.endsWith("*")).map((choice) => choice.slice(0, -1));
    if (prefixes.some((prefix) => prefix.length < 3)) throw new Error(`A prefix needs three letters: "${source}"`);
    parts.push({ words: new Set(choices.filter((choice) => !choice.endsWith("*"))), prefixes, gap });
    gap = 0;
  }
  return { parts, opensClause: source.startsWith("^") };
}

const fits = (part: Part, word: string): boolean =>
  part.words.has(word) || part.prefixes.some((prefix) => word.startsWith(prefix));

/** The index after the last token of a match of `parts[index…]` that starts at `at`, or 0. */
function matchEnd(parts: Part[], index: number, tokens: Token[], at: number): number {
  const part = parts[index];
  if (!part) return at;
  for (let i = at; i <= at + part.gap && i < tokens.length; i++) {
    const end = fits(part, (tokens[i] as Token).word) ? matchEnd(parts, index + 1, tokens, i + 1) : 0;
    if (end) return end;
  }
  return 0;
}

function listOf(phrases: Phrase[]): WordList {
  const index = new Map<number, Phrase[]>();
  for (const phrase of phrases) {
    const { words = [], prefixes = [] } = phrase.parts[0] ?? {};
    for (const key of new Set([...words, ...prefixes].map(keyOf))) index.set(key, [...(index.get(key) ?? []), phrase]);
  }
  const next = ({ tokens }: Sentence, start: number): Match | undefined => {
    for (let from = start; from < tokens.length; from++) {
      const token = tokens[from] as Token;
      const candidates = index.get(token.key);
      if (!candidates) continue;
      let to = 0;
      for (const { parts, opensClause } of candidates) {
        if (!opensClause || tokens[from - 1]?.clause !== token.clause)
          to = Math.max(to, matchEnd(parts, 0, tokens, from));
      }
      if (to) return { from, to, span: [token.start, (tokens[to - 1] as Token).end] };
    }
    return undefined;
  };
  return {
    first: (sentence) => next(sentence, 0),
    has: (sentence) => next(sentence, 0) !== undefined,
    all(sentence) {
      const matches: Match[] = [];
      for (let match = next(sentence, 0); match; match = next(sentence, match.to)) matches.push(match);
      return matches;
    },
  };
}

/**
 * Compiles comma-separated phrases for each language. In a phrase, `a|b` is either word and `refund*` is any word that
 * starts so. `?` skips up to one word, `..` up to three and `...` up to eight. A leading `^` opens a clause.
 * Contractions are spelled out ("do not"), and a hyphen is a space.
 */
export function wordList(lists: Localized & Record<string, string>): WordList {
  const sources = Object.values(lists).flatMap((list) => list.split(","));
  return listOf(
    sources
      .map((source) => source.trim())
      .filter(Boolean)
      .map(parsePhrase),
  );
}

/** The phrases that the language packs hold under a name, written as for `wordList`. */
export const packPhrases = (name: PhrasesName): WordList => listOf(phrasesNamed(name).map(parsePhrase));

/** Phrases as an operator typed them: no character is special, and case, spacing and punctuation do not matter. */
export function literalList(
  phrases: readonly string[],
  formsOf = (word: string): Pick<Part, "words" | "prefixes"> => ({ words: new Set([word]), prefixes: [] }),
): WordList {
  return listOf(
    phrases.map((phrase) => ({
      opensClause: false,
      parts: tokenize(phrase).map(({ word }) => ({ ...formsOf(word), gap: 0 })),
    })),
  );
}
