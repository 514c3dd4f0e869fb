import { keptByText } from "../../basics/kept-by-text.ts";
import { foldCase } from "../../basics/names.ts";
import { packOfWord, wordsNamed } from "../languages/packs.ts";

export interface Token {
  /** Lower case, with its letters folded and contractions spelled out. A link or an e-mail address is one token. */
  word: string;
  start: number;
  end: number;
  /** Counts up within a sentence at each comma, dash, colon, bracket or "but". */
  clause: number;
  /** A hash of the first three letters, by which word lists are indexed. */
  key: number;
}

export const LINK = /https?:\/\/[^\s<>"«»`]*[^\s<>"«»`.,;:!?)\]'*]/u;
export const EMAIL =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}][\p{L}\p{N}._%+-]{0,63}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,5}\.\p{L}{2,24}/u;

const WORD = /[\p{L}\p{N}]+(?:['’]\p{L}{1,2}(?!\p{L}))?|[%$€£₽]|\p{Extended_Pictographic}|([,;:](?!\d)|[()—]| [-–] )/u;
const WORDS = new RegExp(WORD.source, "gu");
const WORDS_AND_LINKS = new RegExp(`${LINK.source}|${EMAIL.source}|${WORD.source}`, "gu");
const TURNS = wordsNamed("grammar.turns");
const ENDINGS: Record<string, string> = { ll: "will", ve: "have", re: "are", m: "am", d: "would" };
const NEGATED: Record<string, string> = { can: "can", won: "will", shan: "shall" };
const TAKES_IS = new Set(["it", "that", "here", "there", "what", "he", "she", "who", "where", "how", "everything"]);

export const keyOf = (word: string): number =>
  (word.charCodeAt(0) * 1021 + (word.charCodeAt(1) || 0)) * 257 + (word.charCodeAt(2) || 0);

function spelledOut(word: string): string[] {
  if (word === "cannot") return ["can", "not"];
  const [head = "", ending = ""] = word.split(/['’]/);
  if (ending === "t") return [NEGATED[head] ?? head.slice(0, -1), "not"];
  if (ending === "s") return TAKES_IS.has(head) ? [head, "is"] : [head];
  return Object.hasOwn(ENDINGS, ending) ? [head, ENDINGS[ending] as string] : [word];
}

/** `offset` is added to every position. */
export function tokenize(text: string, offset = 0): Token[] {
  const tokens: Token[] = [];
  const pattern = text.includes("@") || text.includes("://") ? WORDS_AND_LINKS : WORDS;
  let clause = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[1]) {
      clause++;
      continue;
    }
    const word = foldCase(match[0]);
    if (TURNS.has(word)) clause++;
    const start = offset + match.index;
    const end = start + match[0].length;
    if (word === "cannot" || word.includes("'") || word.includes("’")) {
      for (const part of spelledOut(word)) tokens.push({ word: part, start, end, clause, key: keyOf(part) });
    } else tokens.push({ word, start, end, clause, key: keyOf(word) });
  }
  return tokens;
}

const LONGEST_WORD = 30;

export const stemOf = (word: string): string =>
  word.length > LONGEST_WORD ? word : (packOfWord(word)?.stem?.(word) ?? word);

/** The part of a word that its forms and its near relatives share. */
export const rootOf = keptByText(3_000_000, (word) => stemOf(word).slice(0, packOfWord(word)?.root_length));
