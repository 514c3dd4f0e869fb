import { wordsNamed } from "../languages/packs.ts";
import type { Sentence } from "./sentence.ts";
import { rootOf, type Token, tokenize } from "./tokens.ts";
import type { WordList } from "./word-list.ts";
import { type Match, packPhrases } from "./word-list.ts";

const NEGATIONS = wordsNamed("grammar.negations");

/** Phrases with a negative word that deny nothing about what follows. */
const EMPTY_NEGATION = packPhrases("grammar.empty_negation");

const CONDITION = packPhrases("grammar.condition");

const HEDGE = packPhrases("grammar.hedge");

const STOP_WORDS = wordsNamed("grammar.stop_words");

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

export const contentRoots = (tokens: readonly Token[]): string[] =>
  tokens.filter(({ word }) => !STOP_WORDS.has(word)).map(({ word }) => rootOf(word));

export const rootsIn = (text: string): string[] => contentRoots(tokenize(text));

/** The indexes of the sentence's words that deny something. */
export function negations(sentence: Sentence): number[] {
  const found: number[] = [];
  sentence.tokens.forEach(({ word }, i) => {
    if (NEGATIONS.has(word)) found.push(i);
  });
  if (found.length === 0) return found;
  const empty = new Set(
    EMPTY_NEGATION.all(sentence).flatMap(({ from, to }) => Array.from({ length: to - from }, (_, i) => from + i)),
  );
  return found.filter((i) => !empty.has(i));
}

const REACH = 9;
const DENIED_AFTER = packPhrases("grammar.denied_after");

/** True when a negative word stands in or shortly before the match within its clause, or the clause goes on to deny it. */
export function isNegated(sentence: Sentence, match: Match): boolean {
  const near = around(sentence, match);
  const { tokens } = near.sentence;
  const { from, to } = near.match;
  const denies = (i: number): boolean =>
    i < to && (i >= from || (from - i <= REACH && tokens[i]?.clause === tokens[from]?.clause));
  const deniesAfter = (later: Match): boolean =>
    later.from >= to && later.from - to <= 6 && tokens[later.from]?.clause === tokens[to - 1]?.clause;
  return negations(near.sentence).some(denies) || DENIED_AFTER.all(near.sentence).some(deniesAfter);
}

/** True when one of the phrases stands in the sentence and is not denied. */
export const says = (sentence: Sentence, phrases: WordList): boolean =>
  phrases.all(sentence).some((match) => !isNegated(sentence, match));

/** The words near a match, so that the work for each match does not grow with its sentence. */
export function around(sentence: Sentence, match: Match, reach = 15): { sentence: Sentence; match: Match } {
  const start = Math.max(0, match.from - reach);
  return {
    sentence: { ...sentence, tokens: sentence.tokens.slice(start, match.to + reach) },
    match: { ...match, from: match.from - start, to: match.to - start },
  };
}

/** The part of the sentence that is in the same clauses as the match. */
export function clauseOf(sentence: Sentence, match: Match): Sentence {
  const [first = 0, last = 0] = [sentence.tokens[match.from]?.clause, sentence.tokens[match.to - 1]?.clause];
  return {
    ...sentence,
    tokens: around(sentence, match, 30).sentence.tokens.filter(({ clause }) => clause >= first && clause <= last),
  };
}

/** The words of the sentence from one index to another. */
export const partOf = (sentence: Sentence, from: number, to?: number): Sentence => ({
  ...sentence,
  tokens: sentence.tokens.slice(Math.max(0, from), to),
});

export const isConditional = (sentence: Sentence): boolean => CONDITION.has(sentence);

export const isHedged = (sentence: Sentence): boolean => HEDGE.has(sentence);
