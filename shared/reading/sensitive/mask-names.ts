import { foldCase } from "../../basics/names.ts";
import { type Edit, matchesOf, spanOfMatch } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { isMonthName } from "../text/calendar.ts";
import { isStopWord } from "../text/grammar.ts";

const CAPITALISED = /(?<![\p{L}\p{N}])\p{Lu}\p{L}+(?![\p{L}\p{N}])/gu;
const PLACEHOLDER = /\[NAME_(\d+)(?:\/(\p{L}+))?\]/gu;

/** The endings of names in their grammatical cases. */
const CASE_ENDING = withWords(/<mask_names.case_ending>/i);

const stemOfName = (word: string): string => word.replace(CASE_ENDING, "");

export interface NameMasker {
  edits(text: string): Edit[];
  restore(text: string): string;
}

/**
 * Masks names word by word, so that "Dear Vera" and a record's "Vera Lind" share [NAME_1]. Another form of the word
 * keeps its ending, as in [NAME_1/a]. A name that is also a month or a common word stays, since masking would hide those.
 */
export function nameMasker(names: readonly string[]): NameMasker {
  const words: string[] = [];
  const numbers = new Map<string, number>();
  const numbersByStem = new Map<string, number>();
  for (const [word] of names.flatMap((name) => matchesOf(name, CAPITALISED))) {
    const folded = foldCase(word);
    if (numbers.has(folded) || isStopWord(folded) || isMonthName(folded)) continue;
    numbers.set(folded, words.push(word));
    numbersByStem.set(stemOfName(folded), words.length);
  }

  function placeholderOf(word: string): string | undefined {
    const folded = foldCase(word);
    if (numbers.has(folded)) return `[NAME_${numbers.get(folded)}]`;
    const stem = stemOfName(folded);
    return numbersByStem.has(stem) && stem !== folded
      ? `[NAME_${numbersByStem.get(stem)}/${word.slice(stem.length)}]`
      : undefined;
  }

  return {
    edits: (text) =>
      (words.length > 0 ? matchesOf(text, CAPITALISED) : []).flatMap((match) => {
        const placeholder = placeholderOf(match[0]);
        return placeholder ? [{ span: spanOfMatch(match), text: placeholder }] : [];
      }),
    restore: (text) =>
      text.replace(PLACEHOLDER, (placeholder, number: string, ending?: string) => {
        const word = words[Number(number) - 1];
        if (!word) return placeholder;
        return ending ? stemOfName(word) + ending : word;
      }),
  };
}
