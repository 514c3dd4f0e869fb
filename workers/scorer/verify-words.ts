import { contentRoots, negations } from "../../shared/reading/text/grammar.ts";
import { languageOf } from "../../shared/reading/text/language.ts";
import { asSentence, type Sentence } from "../../shared/reading/text/sentence.ts";
import type { Line } from "./evidence.ts";

/** Fewer words than this may all be a paraphrase's own. */
const ENOUGH_TO_SHARE = 4;

/** True when two sentences have the same words, and just one of them denies. */
function isDenialOf(claim: Sentence, cited: Sentence): boolean {
  const [own, theirs] = [claim, cited].map(({ tokens }) => new Set(contentRoots(tokens))) as [Set<string>, Set<string>];
  const shared = [...own].filter((root) => theirs.has(root)).length;
  const isSame = shared >= 2 && shared >= 0.8 * Math.max(own.size, theirs.size);
  return isSame && negations(claim).length > 0 !== negations(cited).length > 0;
}

/**
 * Whether the cited passages could be what a sentence retells. Only the model can read a paraphrase, so code refuses
 * just two things: passages in the sentence's language that share no word with it, and its own plain denial.
 * Words are compared only in a language that code can stem.
 */
export function mayRetell(sentence: Sentence, cited: Line[]): boolean {
  const passages = cited.filter(({ kind }) => kind === "source").map(({ quote }) => asSentence(quote));
  if (passages.some((passage) => isDenialOf(sentence, passage))) return false;
  const roots = new Set(contentRoots(sentence.tokens));
  const language = languageOf([sentence]);
  const isComparable =
    roots.size >= ENOUGH_TO_SHARE &&
    passages.length === cited.length &&
    language !== "other" &&
    languageOf(passages) === language;
  return !isComparable || passages.some(({ tokens }) => contentRoots(tokens).some((root) => roots.has(root)));
}
