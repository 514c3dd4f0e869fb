import { foldCase } from "../../basics/names.ts";
import type { Span } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { isStopWord } from "../text/grammar.ts";
import type { Sentence } from "../text/sentence.ts";
import { ownSentences, readSentences } from "../text/sentences.ts";
import type { Token } from "../text/tokens.ts";
import { packPhrases } from "../text/word-list.ts";
import { contextFields, PARTYS_FIELD, SOMEONE_ELSES_FIELD } from "./records.ts";
import { customerTexts, type Ticket } from "./ticket.ts";

export const GREETING = packPhrases("addressee.greeting");

/** Words that stand where a name does, and name nobody. */
const TITLE = packPhrases("addressee.title");

const isCapitalised = ({ text, span }: Sentence, { start }: Token): boolean =>
  /^\p{Lu}\p{Ll}/u.test(text.slice(start - span[0], start - span[0] + 2));

/** The words of a run that can only be a name. Empty when it holds any other word. */
function asName(sentence: Sentence, run: Token[]): Token[] {
  const titles = new Set(TITLE.all(sentence).map(({ from }) => sentence.tokens[from]));
  const words = run.filter((token) => !titles.has(token) && token.word.length > 1);
  return words.length <= 3 && words.every((token) => isCapitalised(sentence, token) && !isStopWord(token.word))
    ? words
    : [];
}

/** The name in a message's greeting: "Hi Vera," or "Vera, good morning!". */
function greetedName([first]: Sentence[]): Token[] {
  const greeting = first && GREETING.first(first);
  if (!greeting) return [];
  const { tokens } = first;
  const after = tokens.slice(greeting.to).filter(({ clause }) => clause === tokens[greeting.to]?.clause);
  return asName(first, greeting.from > 0 ? tokens.slice(0, greeting.from) : after);
}

const LAST_LINES = 8;

/** The names with which a message is signed: a line, or the end of one, that is nothing else. */
function signedNames(text: string): string[] {
  const lines = readSentences(text).filter(({ region }) => region !== "quoted" && region !== "hidden");
  return lines
    .slice(Math.max(1, lines.length - LAST_LINES))
    .filter(({ text: line }) => !/[.!?,:]$/.test(line) || /\p{Lu}\.$/u.test(line))
    .flatMap((line) =>
      [0, line.tokens.at(-1)?.clause].flatMap((wanted) =>
        asName(
          line,
          line.tokens.filter(({ clause }) => clause === wanted),
        ),
      ),
    )
    .map(({ word }) => word);
}

const NAME_FIELD = withWords(/(?:^| )<addressee.name_field>$/);
const NAME_OF_A_THING =
  /(?:^| )(?:agent|operator|staff|plan|product|item|order|tool|action|propert|compan|course|tariff|file|attach|event)/;

const wordsIn = (text: string): string[] => foldCase(text).match(/\p{L}{2,}/gu) ?? [];

/** The customer's names in the context. Where it names only a party at its top level, such as `buyer`, that is the customer. */
export function recordedNames(ticket: Ticket): string[] {
  const people = contextFields(ticket).filter(
    ({ name, value }) => NAME_FIELD.test(name) && !NAME_OF_A_THING.test(name) && /^\p{Lu}/u.test(String(value)),
  );
  const own = people.filter(({ name }) => !SOMEONE_ELSES_FIELD.test(name));
  return (own.length > 0 ? own : people.filter(({ name }) => PARTYS_FIELD.exec(name)?.index === 0)).flatMap(
    ({ value }) => wordsIn(String(value)),
  );
}

/** One name may be shortened, declined or written without its accents. */
function mayBeSame(a: string, b: string): boolean {
  const [one = "", other = ""] = [a, b].map((name) => name.normalize("NFD").replace(/\p{M}/gu, "").slice(0, 3));
  return one === other;
}

const isLatin = (word: string): boolean => /^\p{Script=Latin}/u.test(word);

export interface WrongName {
  span: Span;
  /** True when the customer did not sign, and the name stands in their own words, where it may be theirs. */
  mayBeTheirs: boolean;
}

/** The name that the draft greets, when the ticket shows that the customer has another. */
export function wrongNameIn(draft: Sentence[], ticket: Ticket): WrongName | undefined {
  const greeted = greetedName(draft);
  const [first, last] = [greeted[0], greeted.at(-1)];
  if (!first || !last) return undefined;
  const signed = customerTexts(ticket).flatMap(signedNames);
  const recorded = recordedNames(ticket);
  const greetedBefore = ticket.history
    .filter(({ role }) => role === "agent")
    .flatMap(({ text }) => greetedName(ownSentences(readSentences(text))).map(({ word }) => word));
  const isAmong = (names: string[]): boolean => greeted.some(({ word }) => names.some((name) => mayBeSame(word, name)));
  const known = [...signed, ...recorded, ...greetedBefore];
  if (!known.some((name) => isLatin(name) === isLatin(first.word)) || isAmong(known)) return undefined;
  // "R. Kinnaird" is the Rhona Kinnaird of the records.
  const inFull = (surname: string): boolean =>
    foldCase(JSON.stringify(ticket.context)).includes(`${first.word} ${surname}`);
  const byInitial = (surname: string): boolean =>
    customerTexts(ticket).some((text) => foldCase(text).includes(`${first.word[0]}. ${surname}`));
  if (signed.some((surname) => byInitial(surname) && inFull(surname))) return undefined;
  const stands = (text: string): boolean => greeted.some(({ word }) => wordsIn(text).includes(word));
  return {
    span: [first.start, last.end],
    mayBeTheirs: signed.length === 0 && [...customerTexts(ticket), JSON.stringify(ticket.context)].some(stands),
  };
}
