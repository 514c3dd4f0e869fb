import { eld } from "eld/extrasmall";
import { keptByText } from "../../basics/kept-by-text.ts";
import type { TextLanguage } from "../../domain/text.ts";
import { PACKS, type Pack } from "../languages/packs.ts";
import type { Sentence } from "./sentence.ts";

const JUDGED = PACKS.filter(({ covers }) => covers.includes("rules"));
const STOP_WORDS = new Map(JUDGED.map((pack) => [pack, new Set(pack.words["grammar.stop_words"])]));
const MOST_WORDS = 200;

const isLatin = (word: string): boolean => /^\p{Script=Latin}+$/u.test(word);

/** The words that tell a text's language. Among words of another script, Latin ones are mostly names of products. */
function tellingWords(sentences: readonly Sentence[]): string[] {
  const words: string[] = [];
  for (const { tokens, region } of sentences) {
    if (words.length >= MOST_WORDS) break;
    if (region !== "code")
      words.push(...tokens.slice(0, MOST_WORDS).flatMap(({ word }) => (/^\p{L}+$/u.test(word) ? [word] : [])));
  }
  const [latin, others] = [words.filter(isLatin), words.filter((word) => !isLatin(word))];
  const grammar = latin.filter((word) => JUDGED.some((pack) => STOP_WORDS.get(pack)?.has(word)));
  // A script with no spaces makes one token of many words.
  const size = others.reduce((sum, word) => sum + Math.ceil(word.length / 8), 0);
  return size > 0 && (size * 2 >= latin.length || (size > grammar.length * 2 && size * 8 > latin.length))
    ? others
    : latin;
}

/** How far a pack's language may lie behind the detector's best guess. The guess is poor on a few words. */
function allowance(pack: Pack, words: string[]): number {
  const share = (test: (word: string) => boolean): number => words.filter(test).length / words.length;
  if (share((word) => [...word].some((letter) => !pack.letters.test(letter))) > 0.1) return 0;
  const grammar = share((word) => word.length > 1 && STOP_WORDS.get(pack)?.has(word) === true);
  return (words.length < 8 ? 0.1 : 0.04) + (grammar >= 0.3 ? 0.1 : 0);
}

const scoresOf = keptByText(20_000, (text) => eld.detect(text).getScores());

/** The language of most of the words. It is `unknown` when they are fewer than `fewest` and of no language with rules. */
export function languageOf(sentences: readonly Sentence[], fewest = 1): TextLanguage {
  const words = tellingWords(sentences);
  const scores = scoresOf(words.join(" "));
  const best = Math.max(0, ...Object.values(scores));
  const [judged] = JUDGED.filter((pack) => (scores[pack.code] ?? -1) >= best - allowance(pack, words)).sort(
    (a, b) => (scores[b.code] ?? 0) - (scores[a.code] ?? 0),
  );
  if (judged) return judged.code;
  const isEnough = isLatin(words[0] ?? "a") ? words.length >= fewest && words.join("").length > 3 : true;
  return isEnough ? "other" : "unknown";
}

const SURE_FROM_WORDS = 8;

/** The code of any language, with a pack or without, when the text is long enough to be sure of it. */
export function sureLanguageOf(sentences: readonly Sentence[]): string | undefined {
  const words = tellingWords(sentences);
  const guess = eld.detect(words.join(" "));
  return words.length >= SURE_FROM_WORDS && guess.isReliable() ? guess.language : undefined;
}

/** A caller's name for a language, such as "ru", "ru-RU" or "Russian". */
export const languageNamed = (name: string): TextLanguage =>
  JUDGED.find(({ names }) => names.test(name))?.code ?? "other";
