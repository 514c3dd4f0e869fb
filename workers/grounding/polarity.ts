import { memoized } from "../../shared/basics/memoized.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import { isConditional, negations } from "../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../shared/reading/text/sentences.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Passage, Ranked } from "./evidence.ts";
import { meaningsOf } from "./vocabulary.ts";

/** Words that deny with no "not". */
const DENIAL = packPhrases("polarity.denial");

/** Denies a charge, which is the same as "free". */
const FREE = packPhrases("polarity.free");

const FOR_GOOD = packPhrases("polarity.for_good");

interface Clause {
  roots: string[];
  denies: boolean;
  /** What is denied: the first words after the negative one. */
  focus: string[];
  isCondition: boolean;
}

const JOINS = withWords(/^<polarity.joins>$/);

const clausesOf = memoized((sentence: Sentence): Clause[] => {
  const groups = new Map<number, Token[]>();
  let joins = 0;
  sentence.tokens.forEach((token, i) => {
    if (JOINS.test(token.word) || (token.word === "with" && sentence.tokens[i + 1]?.word === "no")) joins++;
    const key = token.clause + joins;
    groups.get(key)?.push(token) ?? groups.set(key, [token]);
  });
  let isCondition = false;
  return Array.from(groups.values(), (tokens) => {
    const clause = { ...sentence, tokens };
    const at =
      FREE.has(clause) || FOR_GOOD.has(clause) ? undefined : (negations(clause)[0] ?? DENIAL.first(clause)?.from);
    const roots = meaningsOf(tokens);
    const goesOn = isCondition && withWords(/^<polarity.and>$/).test(tokens[0]?.word ?? "");
    isCondition =
      goesOn ||
      isConditional({ ...clause, tokens: tokens.slice(0, 1) }) ||
      tokens.some(({ word }) => withWords(/^<polarity.whether>$/).test(word));
    const after = at === undefined ? [] : meaningsOf(tokens.slice(at + 1)).slice(0, 2);
    return {
      roots,
      denies: at !== undefined,
      focus: after.length > 0 || at === undefined ? after : roots.slice(0, 1),
      isCondition,
    };
  });
});

export const denies = (sentence: Sentence): boolean =>
  clausesOf(sentence).some((clause) => clause.denies && !clause.isCondition);

export interface Flip {
  passage: Passage;
  /** From 0 to 1: how nearly the two clauses say the same thing, but for the denial. */
  likeness: number;
  /** True when the very words that one denies are in the other, and little else differs. */
  isPlain: boolean;
}

const MOST_CLAUSES = 12;

/** A source's heading states nothing. */
const isHeading = ({ quote }: Passage): boolean => !/[.!]$/.test(quote) && !/ \p{Ll}{4}/u.test(quote);

/** The source clause that says what one of the claim's clauses says with the opposite sign, if none says it with the same. */
export function findFlip(claim: Sentence, ranked: Ranked[]): Flip | undefined {
  const candidates = ranked
    .filter(({ passage }) => !passage.isData && !isHeading(passage))
    .flatMap(({ passage }) =>
      clausesOf(passage.sentence)
        .slice(0, MOST_CLAUSES)
        .map((clause) => ({ passage, clause })),
    );
  let strongest: Flip | undefined;
  for (const own of clausesOf(claim).slice(0, MOST_CLAUSES)) {
    if (own.isCondition || own.roots.length === 0) continue;
    let [agreeing, opposed] = [0, undefined as Flip | undefined];
    for (const { passage, clause } of candidates) {
      const shared = own.roots.filter((root) => clause.roots.includes(root)).length;
      if (shared === 0) continue;
      const likeness = (shared / own.roots.length) ** 0.7 * Math.min(1, shared / clause.roots.length) ** 0.3;
      if (clause.denies === own.denies) agreeing = Math.max(agreeing, likeness);
      else if (!clause.isCondition && likeness > (opposed?.likeness ?? 0)) {
        const [denying, stating] = own.denies ? [own, clause] : [clause, own];
        opposed = {
          passage,
          likeness,
          isPlain: likeness >= 0.65 && shared >= 2 && denying.focus.every((root) => stating.roots.includes(root)),
        };
      }
    }
    if (opposed && opposed.likeness > agreeing + 0.15 && opposed.likeness > (strongest?.likeness ?? 0))
      strongest = opposed;
  }
  return strongest;
}

const COSTS_NOTHING = packPhrases("polarity.costs_nothing");
const COSTS = packPhrases("polarity.costs");

function priceOf(sentence: Sentence): number {
  if (FREE.has(sentence)) return -1;
  const sign = COSTS_NOTHING.has(sentence) ? -1 : Number(COSTS.has(sentence));
  return denies(sentence) ? -sign : sign;
}

/** True when one says that it is free and the other that it costs. */
export const isOpposite = (claim: Sentence, source: Sentence): boolean => priceOf(claim) * priceOf(source) < 0;
