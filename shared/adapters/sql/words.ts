import { foldCase } from "../../basics/names.ts";
import { stemOf } from "../../reading/text/tokens.ts";
import type { Term } from "./engine.ts";

const LONGEST_WORD = 40;
const SHORTEST_START = 3;

/** The words that a text is found by, each once. Both engines index these as they are. */
export const wordsOf = (text: string): string[] => [
  ...new Set(
    (foldCase(text.normalize()).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).map((word) =>
      word.length > LONGEST_WORD ? [...word].slice(0, LONGEST_WORD).join("") : word,
    ),
  ),
];

/** A word finds its other forms, by the part that it shares with its stem. A number or a code finds only itself. */
export const termsOf = (query: string): Term[] =>
  wordsOf(query).map((word) => {
    if (word.length < SHORTEST_START || /\d/.test(word)) return { word, isStart: false };
    const stem = stemOf(word);
    let shared = SHORTEST_START;
    while (shared < stem.length && stem[shared] === word[shared]) shared++;
    return { word: word.slice(0, shared).toWellFormed(), isStart: true };
  });
