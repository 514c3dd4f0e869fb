import { memoized } from "../../shared/basics/memoized.ts";
import { withWords, wordsNamed } from "../../shared/reading/languages/packs.ts";
import { isConditional, negations } from "../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { isInstruction } from "../../shared/reading/text/steps.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { tokenize } from "../../shared/reading/text/tokens.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import { meaningsOf } from "./vocabulary.ts";

/** Words that deny with no "not". */
const DENIAL = packPhrases("polarity.denial");

/** Denies a charge, which is the same as "free". */
export const FREE = packPhrases("polarity.free");

const FOR_GOOD = packPhrases("polarity.for_good");

export interface Clause {
  roots: string[];
  denies: boolean;
  /** What is denied: the first words after the negative one. */
  focus: string[];
  isCondition: boolean;
  /** True for one item of a denied list. It is an exception, so it outweighs a general rule that agrees with a claim. */
  isException?: boolean;
}

const AND = withWords(/^<polarity.and>$/);
const HAS_A_SUBJECT = packPhrases("polarity.subject");
const JOINS = withWords(/^<polarity.joins>$/);

/** Words that only a whole statement has, and no item of a list. */
const OF_A_STATEMENT = packPhrases("polarity.of_a_statement");

export const isStatement = (sentence: Sentence): boolean => OF_A_STATEMENT.has(sentence) || isInstruction(sentence);

const IS_A_VERB = withWords(/<polarity.verb_ending>/u);

const isListItem = (clause: Sentence, roots: string[]): boolean =>
  roots.length > 0 &&
  clause.tokens.length <= 4 &&
  roots.length <= 2 &&
  !isStatement(clause) &&
  !clause.tokens.some(({ word }) => IS_A_VERB.test(word)) &&
  !isConditional(clause) &&
  !roots.some((root) => /\d/.test(root));

const OPPOSITES = new Map<string, string[]>();
for (const entry of wordsNamed("polarity.opposites")) {
  const pair = meaningsOf(tokenize(entry));
  for (const root of pair)
    OPPOSITES.set(root, [...(OPPOSITES.get(root) ?? []), ...pair.filter((other) => other !== root)]);
}

export const oppositesOf = (root: string): string[] => OPPOSITES.get(root) ?? [];

/** A source's clause in the claim's own words. Beside "the line stays open", "do not close the line" is read as "open the line". */
export function inWordsOf(claim: readonly string[], clause: Clause): Clause {
  const isOnlyInClaim = (root: string): boolean => claim.includes(root) && !clause.roots.includes(root);
  for (const word of clause.roots) {
    const opposite = claim.includes(word) ? undefined : oppositesOf(word).find(isOnlyInClaim);
    if (opposite)
      return {
        ...clause,
        roots: clause.roots.map((root) => (root === word ? opposite : root)),
        denies: !clause.denies,
        focus: [opposite],
      };
  }
  return clause;
}

const EXCEPT = packPhrases("polarity.except");

/** Each item of "does not cover A, B or C", of "A and B are not covered" and of "all except A and B" is denied. */
function withDeniedItems(parts: { words: Sentence; clause: Clause }[]): Clause[] {
  let head: string[] | undefined;
  return parts.map(({ words, clause }, i) => {
    const before = parts[i - 1]?.clause;
    const next = parts[i + 1];
    const except = EXCEPT.first(words);
    const item = except?.from === 0 ? meaningsOf(words.tokens.slice(except.to)) : clause.roots;
    const isItem = !clause.denies && !clause.isCondition && isListItem(words, item);
    if (except?.from === 0) head = before?.roots.slice(0, 2) ?? [];
    else if (
      isItem &&
      next?.clause.denies &&
      next.clause.roots.length <= 3 &&
      AND.test(next.words.tokens[0]?.word ?? "") &&
      !HAS_A_SUBJECT.has(next.words)
    )
      head = next.clause.focus.slice(0, 1);
    else if (!isItem) {
      head = clause.denies && !clause.isCondition && clause.roots.length > 0 ? clause.focus : undefined;
      return clause;
    }
    return head && item.length > 0
      ? { ...clause, roots: [...head, ...item], denies: true, focus: item, isException: true }
      : clause;
  });
}

export const clausesOf = memoized((sentence: Sentence): Clause[] => {
  const groups = new Map<number, Token[]>();
  const exceptions = new Set(EXCEPT.all(sentence).map(({ from }) => from));
  let joins = 0;
  sentence.tokens.forEach((token, i) => {
    if (JOINS.test(token.word) || exceptions.has(i) || (token.word === "with" && sentence.tokens[i + 1]?.word === "no"))
      joins++;
    const key = token.clause + joins;
    groups.get(key)?.push(token) ?? groups.set(key, [token]);
  });
  let isCondition = false;
  const parts = Array.from(groups.values(), (tokens) => {
    const clause = { ...sentence, tokens };
    const at =
      FREE.has(clause) || FOR_GOOD.has(clause) ? undefined : (negations(clause)[0] ?? DENIAL.first(clause)?.from);
    const roots = meaningsOf(tokens);
    const goesOn = isCondition && AND.test(tokens[0]?.word ?? "");
    isCondition =
      goesOn ||
      isConditional({ ...clause, tokens: tokens.slice(0, 1) }) ||
      tokens.some(({ word }) => withWords(/^<polarity.whether>$/).test(word));
    const after = at === undefined ? [] : meaningsOf(tokens.slice(at + 1)).slice(0, 2);
    const focus = after.length > 0 || at === undefined ? after : roots.slice(0, 1);
    return { words: clause, clause: { roots, denies: at !== undefined, focus, isCondition } };
  });
  return withDeniedItems(parts);
});

/** True when a sentence denies something, once it is put in the words of a claim. */
export const denies = (sentence: Sentence, claim: readonly string[] = []): boolean =>
  clausesOf(sentence).some((clause) => inWordsOf(claim, clause).denies && !clause.isCondition);
