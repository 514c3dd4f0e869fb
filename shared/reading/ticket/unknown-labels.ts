import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import type { TextLanguage } from "../../domain/text.ts";
import { contentRoots } from "../text/grammar.ts";
import { boldTexts, type Label, labelsIn } from "../text/labels.ts";
import { languageOf } from "../text/language.ts";
import { readSentences, type Sentence } from "../text/sentences.ts";
import { tokenize } from "../text/tokens.ts";
import type { Draft } from "./draft.ts";
import { dataOf, recordsOf } from "./records.ts";
import type { Ticket } from "./ticket.ts";

const vocabularyOf = memoized((ticket: Ticket): { roots: Set<string>; languages: TextLanguage[] } => {
  const prose = ticket.sources.filter((source) => dataOf(source) === undefined);
  const articles = prose.map(({ title = "", text }) => [...readSentences(title), ...readSentences(text)]);
  const said = [ticket.message, ...ticket.history.map(({ text }) => text)].flatMap(readSentences);
  const recorded = recordsOf(ticket).flatMap(({ fields }) =>
    fields.flatMap(({ name, value }) => tokenize(`${name} ${wordsOfName(String(value))}`)),
  );
  return {
    roots: new Set(contentRoots([...[...articles.flat(), ...said].flatMap(({ tokens }) => tokens), ...recorded])),
    languages: articles.map(languageOf),
  };
});

const boldOf = memoized((draft: Draft): string[] => boldTexts(draft.submitted).slice(0, 50));

/**
 * The buttons and menus of a sentence that have a word which nothing in the ticket has. A draft in another language than
 * its sources may have translated them, so there code cannot tell.
 */
export function unknownLabels(sentence: Sentence, draft: Draft, ticket: Ticket): Label[] {
  const labels = labelsIn(sentence, boldOf(draft), draft.language !== "other");
  if (labels.length === 0) return [];
  const { roots, languages } = vocabularyOf(ticket);
  return languages.some((language) => language === draft.language || [language, draft.language].includes("unknown"))
    ? labels.filter((label) => !label.roots.every((root) => roots.has(root)))
    : [];
}
