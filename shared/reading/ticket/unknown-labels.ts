import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { contentRoots } from "../text/grammar.ts";
import { boldTexts, type Label, labelsIn } from "../text/labels.ts";
import { languageOf } from "../text/language.ts";
import type { Sentence } from "../text/sentence.ts";
import { readSentences } from "../text/sentences.ts";
import { tokenize } from "../text/tokens.ts";
import type { Draft } from "./draft.ts";
import { dataOf, recordsOf } from "./records.ts";
import type { Ticket } from "./ticket.ts";

const articlesOf = (ticket: Ticket): Sentence[][] =>
  ticket.sources
    .filter((source) => dataOf(source) === undefined)
    .map(({ title = "", text }) => [...readSentences(title), ...readSentences(text)]);

const vocabularyOf = memoized((ticket: Ticket): Set<string> => {
  const said = [ticket.message, ...ticket.history.map(({ text }) => text)].flatMap(readSentences);
  const recorded = recordsOf(ticket).flatMap(({ fields }) =>
    fields.flatMap(({ name, value }) => tokenize(`${name} ${wordsOfName(String(value))}`)),
  );
  return new Set(
    contentRoots([...[...articlesOf(ticket).flat(), ...said].flatMap(({ tokens }) => tokens), ...recorded]),
  );
});

/** True when the ticket has articles, and none of them is in the draft's language. */
export const isInAnotherLanguage = memoized((draft: Draft, ticket: Ticket): boolean => {
  const articles = draft.language === "unknown" ? [] : articlesOf(ticket);
  return articles.length > 0 && !articles.some((article) => [draft.language, "unknown"].includes(languageOf(article)));
});

const boldOf = memoized((draft: Draft): string[] => boldTexts(draft.submitted).slice(0, 50));

/**
 * The buttons and menus of a sentence that have a word which nothing in the ticket has. A draft in another language than
 * its sources may have translated them, so there code cannot tell.
 */
export function unknownLabels(sentence: Sentence, draft: Draft, ticket: Ticket): Label[] {
  const labels = labelsIn(sentence, boldOf(draft), draft.language !== "other");
  if (labels.length === 0 || articlesOf(ticket).length === 0 || isInAnotherLanguage(draft, ticket)) return [];
  return labels.filter((label) => !label.roots.every((root) => vocabularyOf(ticket).has(root)));
}
