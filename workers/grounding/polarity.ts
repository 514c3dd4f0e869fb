import type { Sentence } from "../../shared/reading/text/sentence.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Clause } from "./clauses.ts";
import { clausesOf, denies, FREE, inWordsOf } from "./clauses.ts";
import type { Passage, Ranked } from "./evidence.ts";
import { meaningsOf } from "./vocabulary.ts";

export interface Flip {
  passage: Passage;
  /** From 0 to 1: how nearly the two clauses say the same thing, but for the denial. */
  likeness: number;
  /** True when the very words that one denies are in the other, and little else differs. */
  isPlain: boolean;
}

const ORDERS = packPhrases("polarity.orders");

const MOST_CLAUSES = 12;

/** A source's heading states nothing. */
const isHeading = ({ quote }: Passage): boolean => !/[.!]$/.test(quote) && !/ \p{Ll}{4}/u.test(quote);

const ONLY = packPhrases("polarity.only");

/** True when both sentences limit the same thing, by a denial or by "only". In a long reply's sentences, which clause has the "not" then says little. */
function limitsAlike(claim: Sentence, source: Sentence): boolean {
  const deniedIn = (sentence: Sentence): Clause[] => clausesOf(sentence).filter((clause) => clause.denies);
  const [own, theirs] = [deniedIn(claim), deniedIn(source)];
  if (own.length === 0) return theirs.length > 0 && ONLY.has(claim);
  return (
    (theirs.length === 0 && ONLY.has(source)) ||
    (theirs.length > 0 &&
      own.every(
        ({ roots }) => roots.length === 0 || theirs.some((clause) => clause.roots.some((root) => roots.includes(root))),
      ))
  );
}

/** The source clause that says what one of the claim's clauses says with the opposite sign, if none says it with the same. */
export function findFlip(claim: Sentence, ranked: Ranked[], isCaseReply: boolean): Flip | undefined {
  const candidates = ranked
    .filter(
      ({ passage }) =>
        !passage.isData &&
        !isHeading(passage) &&
        !/[|\t]/.test(passage.quote) &&
        !(isCaseReply && limitsAlike(claim, passage.sentence)),
    )
    // A step says how to do a thing, so it does not contradict "do not do it" or "it is not done".
    .filter(({ passage: { sentence } }) => !(denies(claim) && ORDERS.has(sentence) && !denies(sentence)))
    .flatMap(({ passage }) =>
      clausesOf(passage.sentence)
        .slice(0, MOST_CLAUSES)
        .map((clause) => ({ passage, clause })),
    );
  const said = meaningsOf(claim.tokens);
  let strongest: Flip | undefined;
  for (const own of clausesOf(claim).slice(0, MOST_CLAUSES)) {
    if (own.isCondition || own.roots.length === 0) continue;
    let [agreeing, opposed] = [0, undefined as Flip | undefined];
    for (const { passage, clause: written } of candidates) {
      const clause = inWordsOf(said, written);
      const shared = own.roots.filter((root) => clause.roots.includes(root)).length;
      if (shared === 0) continue;
      const likeness = (shared / own.roots.length) ** 0.7 * Math.min(1, shared / clause.roots.length) ** 0.3;
      if (
        clause.isException &&
        !denies(claim) &&
        shared > clause.focus.length &&
        clause.focus.every((root) => own.roots.includes(root))
      )
        return { passage, likeness: 1, isPlain: true };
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
