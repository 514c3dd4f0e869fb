import { wordsNamed } from "../../shared/reading/languages/packs.ts";
import { contentRoots } from "../../shared/reading/text/grammar.ts";
import type { Token } from "../../shared/reading/text/tokens.ts";
import { rootOf } from "../../shared/reading/text/tokens.ts";

/** Words that a writer swaps for one another in retelling a source. The words of an entry count as its first. */
const HEADS = new Map(
  [...wordsNamed("vocabulary.synonyms")].flatMap((entry) => {
    const group = entry.split(" ").map(rootOf);
    return group.map((root) => [root, group[0] as string] as const);
  }),
);

/** The roots of the content words, with synonyms made one. */
export const meaningsOf = (tokens: readonly Token[]): string[] =>
  contentRoots(tokens).map((root) => HEADS.get(root) ?? root);

/** Words so common that a source's lack of one says little. */
const LIGHT_ROOTS = new Set([...wordsNamed("vocabulary.light")].map(rootOf));

export const isLight = (root: string): boolean => LIGHT_ROOTS.has(root);
