import { withWords } from "../languages/packs.ts";
import type { Sentence } from "./sentence.ts";
import { packPhrases } from "./word-list.ts";

const TOLD = packPhrases("steps.told");

/** Where a language marks an order by its ending, courtesies and other forms may end the same. */
const IMPERATIVE = withWords(/<steps.imperative>/);
const NO_ORDER = withWords(/<steps.no_order>/);

/** True when the sentence tells the reader to do something. */
export const isInstruction = (sentence: Sentence): boolean =>
  TOLD.has(sentence) || sentence.tokens.some(({ word }) => IMPERATIVE.test(word) && !NO_ORDER.test(word));

const COMMITMENT = packPhrases("steps.commitment");

/** True when the writer says what they or their colleagues will do, or have passed on. */
export const isCommitment = (sentence: Sentence): boolean => COMMITMENT.has(sentence);
