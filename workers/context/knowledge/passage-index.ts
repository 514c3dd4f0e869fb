import { rootsIn } from "../../../shared/reading/text/grammar.ts";
import type { Article } from "./folder.ts";

/** A part of an article that is short enough to be about one thing. */
export interface Passage {
  article: Article;
  /** Its place among all passages, which follows the articles' own order. */
  index: number;
  text: string;
}

export interface Hit {
  passage: Passage;
  score: number;
  /** How many of the query's words it holds, and their share of the query's weight. */
  shared: number;
  coverage: number;
}

export type SearchPassages = (query: string, most: number) => Hit[];

const PASSAGE_SIZE = 1200;

/** Cuts at paragraphs, and by choice at headings. A table stays whole, and a later part repeats its heading. */
function partsOf(text: string): string[] {
  const blocks = text
    .split(/\n\s*\n/)
    .flatMap((block) =>
      block.length > PASSAGE_SIZE && !/^\s*\|/m.test(block) ? block.split(/\n|(?<=[.!?]) (?=\p{Lu})/u) : [block],
    );
  const parts: string[] = [];
  let heading = "";
  for (const block of text.length <= PASSAGE_SIZE ? [text] : blocks) {
    const isHeading = /^#{1,6} /.test(block);
    const last = parts.at(-1);
    const isFull =
      last === undefined || (last !== heading && last.length + block.length > PASSAGE_SIZE / (isHeading ? 3 : 1));
    if (isHeading) heading = block.split("\n", 1)[0] as string;
    if (isFull) parts.push(isHeading || !heading ? block : `${heading}\n\n${block}`);
    else parts[parts.length - 1] = `${last}\n\n${block}`;
  }
  return parts;
}

/** BM25's usual constants. */
const SATURATION = 1.2;
const BY_LENGTH = 0.75;

/**
 * A BM25 index. A check searches once for each sentence, and a general search library makes an object for each passage
 * that shares any word, which is most of them. Here a search only adds numbers in two arrays.
 */
export function indexPassages(articles: Article[]): SearchPassages {
  const passages = articles
    .flatMap((article) => partsOf(article.text).map((text) => ({ article, text })))
    .map((passage, index): Passage => ({ ...passage, index }));
  const words = passages.map(({ article: { title = "", keywords = [] }, text }) => {
    const label = rootsIn([title, ...keywords].join(" "));
    return [...label, ...label, ...rootsIn(text)];
  });
  const usualLength = words.reduce((sum, { length }) => sum + length, 0) / words.length;
  const postings = new Map<string, { indexes: number[]; weights: number[] }>();
  words.forEach((roots, index) => {
    const counts = new Map<string, number>();
    for (const root of roots) counts.set(root, (counts.get(root) ?? 0) + 1);
    const damping = SATURATION * (1 - BY_LENGTH + (BY_LENGTH * roots.length) / usualLength);
    for (const [root, count] of counts) {
      const posting = postings.get(root) ?? { indexes: [], weights: [] };
      postings.set(root, posting);
      posting.indexes.push(index);
      posting.weights.push((count * (SATURATION + 1)) / (count + damping));
    }
  });
  const rarityOf = (holders: number): number => Math.log(1 + (passages.length - holders + 0.5) / (holders + 0.5));
  const scores = new Float32Array(passages.length);

  return (query, most) => {
    const roots = [...new Set(rootsIn(query))];
    scores.fill(0);
    for (const root of roots) {
      const { indexes = [], weights = [] } = postings.get(root) ?? {};
      const rarity = rarityOf(indexes.length);
      for (let i = 0; i < indexes.length; i++)
        (scores[indexes[i] as number] as number) += rarity * (weights[i] as number);
    }
    const best: { index: number; score: number }[] = [];
    for (let index = 0, least = 0; index < scores.length; index++) {
      const score = scores[index] as number;
      if (score <= least) continue;
      best.push({ index, score });
      best.sort((a, b) => b.score - a.score).splice(most);
      least = best[most - 1]?.score ?? 0;
    }
    const weightOf = (some: string[]): number =>
      some.reduce((sum, root) => sum + rarityOf(postings.get(root)?.indexes.length ?? 1), 0);
    return best.map(({ index, score }) => {
      const held = roots.filter((root) => words[index]?.includes(root));
      return {
        passage: passages[index] as Passage,
        score,
        shared: held.length,
        coverage: weightOf(held) / weightOf(roots),
      };
    });
  };
}
