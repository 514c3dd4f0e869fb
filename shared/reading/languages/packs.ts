import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { z } from "zod";
import type englishPhrases from "./en/phrases.json";
import type englishWords from "./en/words.json";

/* Each folder beside this file is the pack of one language. docs/extending.md says what its files hold. */

const About = z.strictObject({
  /** `figures` is numbers, dates and units. `rules` is all that is needed to judge a reply with no model. */
  covers: z.array(z.enum(["figures", "rules"])),
  /** A pattern for the ways in which a caller may name the language. */
  names: z.string(),
  /** A pattern for one of its letters. */
  letters: z.string(),
  /** A language of the package @orama/stemmers. */
  stemmer: z.string().optional(),
  /** Stems are cut to this length, where the stemmer leaves the suffixes that tell a verb from its noun. */
  root_length: z.number().optional(),
});
const Lists = z.record(z.string(), z.array(z.string()));
type Lists = z.infer<typeof Lists>;

export interface Pack extends Omit<z.infer<typeof About>, "names" | "letters" | "stemmer"> {
  /** The folder's name, which is the language's ISO 639-1 code. */
  code: string;
  names: RegExp;
  letters: RegExp;
  stem: ((word: string) => string) | undefined;
  phrases: Lists;
  words: Lists;
  patterns: Lists;
  /** The words for each number. */
  numbers: Lists;
}

const FOLDER = new URL(".", import.meta.url);

function readPack(code: string): Pack {
  const read = <T>(name: string, schema: z.ZodType<T>): T => {
    const file = new URL(`${code}/${name}.json`, FOLDER);
    return schema.parse(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});
  };
  const { names, letters, stemmer, ...about } = read("language", About);
  return {
    ...about,
    code,
    names: new RegExp(`^(?:${names})`, "iu"),
    letters: new RegExp(letters, "u"),
    stem: stemmer ? createRequire(import.meta.url)(`@orama/stemmers/${stemmer}`).stemmer : undefined,
    phrases: read("phrases", Lists),
    words: read("words", Lists),
    patterns: read("patterns", Lists),
    numbers: read("numbers", Lists),
  };
}

/** English comes first, and the others follow by their codes. */
export const PACKS: Pack[] = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name)
  .sort((a, b) => Number(b === "en") - Number(a === "en") || a.localeCompare(b))
  .map(readPack);

const STEMMING = PACKS.filter(({ stem }) => stem).reverse();

/** The pack whose stemmer takes a word: the last one that has one of its letters. */
export const packOfWord = (word: string): Pack | undefined => STEMMING.find(({ letters }) => letters.test(word));

export type PhrasesName = keyof typeof englishPhrases;
export type WordsName = keyof typeof englishWords;

/** The phrases of every language under a name. In one of "refund.report", `<money>` is any word of "refund.money". */
export function phrasesNamed(name: PhrasesName): string[] {
  const [group] = name.split(".");
  return PACKS.flatMap(({ code, phrases, words }) =>
    (phrases[name] ?? []).map((phrase) =>
      phrase.replace(/<(\w+)>/g, (_, set: string) => {
        const choices = words[`${group}.${set}`];
        if (!choices) throw new Error(`The pack "${code}" has no words named "${group}.${set}".`);
        return choices.join("|");
      }),
    ),
  );
}

/** The words of every language under a name. */
export const wordsNamed = (name: WordsName): Set<string> => new Set(PACKS.flatMap(({ words }) => words[name] ?? []));

const SLOT = /<([a-z_]+\.[a-z_\d]+)>/g;

/** The source of a pattern, with every language's alternatives in place of each slot such as `<calendar.noon>`. */
export const filled = (source: string): string =>
  source.replace(SLOT, (_, name: string) => {
    const choices = PACKS.flatMap(({ patterns }) => patterns[name] ?? []);
    if (choices.length === 0) throw new Error(`No pack has patterns named "${name}".`);
    return `(?:${choices.join("|")})`;
  });

const compiled = new Map<string, RegExp>();

/** The pattern with its slots filled. It is compiled once, so a function may call this each time. */
export function withWords({ source, flags }: RegExp): RegExp {
  const key = `${flags}/${source}`;
  if (!compiled.has(key)) compiled.set(key, new RegExp(filled(source), flags));
  return compiled.get(key) as RegExp;
}
