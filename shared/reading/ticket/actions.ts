import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { withWords } from "../languages/packs.ts";
import { agrees } from "../text/agreement.ts";
import { contentRoots, isConditional, isNegated, partOf, rootsIn } from "../text/grammar.ts";
import { quantitiesIn } from "../text/quantities.ts";
import type { Sentence } from "../text/sentence.ts";
import type { WordList } from "../text/word-list.ts";
import { packPhrases } from "../text/word-list.ts";
import { quantitiesOfField } from "./amounts.ts";
import { isStatus, isSuccessFlag, type Progress, reportsFailure, toldProgress, wordsOfValue } from "./progress.ts";
import { type DataRecord, type Field, isToolsResult, rootsOf, withDescendants } from "./records.ts";
import type { Ticket } from "./ticket.ts";

/** The writer says that they changed something. Looking a thing up or passing it on changes nothing. */
const REPORTS_A_CHANGE = packPhrases("actions.reports_a_change");

/** Someone changed something, and the sentence does not say who. */
const TELLS_OF_A_CHANGE = packPhrases("actions.tells_of_a_change");

const affirms =
  (phrases: WordList) =>
  (sentence: Sentence): boolean =>
    !sentence.isQuestion &&
    phrases.all(sentence).some((match) => !isNegated(sentence, match) && !isConditional(partOf(sentence, 0, match.to)));

export const reportsAction = affirms(REPORTS_A_CHANGE);
export const tellsOfAChange = affirms(TELLS_OF_A_CHANGE);

/** A tool's call or an agent's action that was meant to change something. */
export interface Action {
  record: DataRecord;
  /** What the record calls it, as words. */
  names: string[];
  progress: Progress;
}

const MOST_ACTIONS = 50;
const HOLDS_ACTIONS = withWords(/<actions.holds_actions>/);
const NAMES_THE_ACTION = withWords(/^<actions.names_the_action>$/);
const READING_VERB =
  /^(?:get|list|search|find|look ?up|fetch|check|read|query|quote|calculate|estimate|track|retrieve)\b/;
const WHAT_IS_READ = /\b(?:lookup|search|status|info|details|history|faq|kb|knowledge)\b/;
const CHANGING_VERB = /\b(?:set|update|change|add|create|delete|clear|send)\b/;

/** True for a tool whose name says that it changes nothing, such as get_order or order_status. */
const onlyReads = (words: string): boolean =>
  READING_VERB.test(words) || (WHAT_IS_READ.test(words) && !CHANGING_VERB.test(words));

const ENVELOPE = /result|response|output|^data$|^body$/;

/**
 * What the record says of itself, or else what its result says. A flag such as `success: true` only says that the call
 * went through, so an error or a status inside it counts for more.
 */
function progressOf(record: DataRecord): Progress | undefined {
  const own = toldProgress(record.fields);
  if (own && (own !== "done" || record.fields.some(isStatus))) return own;
  const inside = record.children.filter(({ key }) => ENVELOPE.test(key) || /errors?$/.test(key));
  const isError = (part: DataRecord): boolean =>
    /errors?$/.test(part.key) && withDescendants(part).some(({ fields }) => fields.some(({ value }) => value));
  if (inside.flatMap(withDescendants).some(isError)) return "failed";
  const told = inside.map(progressOf).find(Boolean);
  return told === "unknown" ? (own ?? told) : (told ?? own);
}

const CANCELS = withWords(/^<actions.cancels>/);

/** "Cancelled" is a failure for any action but one that sets out to cancel. */
const isCancellation = (record: DataRecord, names: string[]): boolean =>
  names.some((name) => CANCELS.test(name)) &&
  withDescendants(record).some(({ fields }) =>
    fields.some((field) => isStatus(field) && withWords(/^<actions.cancelled>/).test(wordsOfValue(field))),
  ) &&
  !record.fields.some(reportsFailure);

export function actionsIn(record: DataRecord): Action[] {
  const isToolsSource = isToolsResult(record);
  const names = record.fields.filter(({ name }) => NAMES_THE_ACTION.test(name));
  const isAction =
    isToolsSource ||
    (record.path.endsWith("]") && record.fields.some(isSuccessFlag)) ||
    (record.fields.length > 0 && HOLDS_ACTIONS.test(record.key) && !/transaction/.test(record.key)) ||
    names.some(({ name }) => name !== "name" && name !== "type");
  if (!isAction) return record.children.flatMap(actionsIn);
  const called = [
    ...names.map(wordsOfValue),
    ...(isToolsSource ? [wordsOfName(record.source_id).slice(4).trim()] : []),
  ];
  return called.some(onlyReads)
    ? []
    : [
        {
          record,
          names: called,
          progress: isCancellation(record, called) ? "done" : (progressOf(record) ?? "unknown"),
        },
      ];
}

export const actionsOf = memoized((ticket: Ticket): Action[] => rootsOf(ticket).flatMap(actionsIn));

const rootsOfRecord = (record: DataRecord): string[] =>
  withDescendants(record).flatMap(({ fields }) => fields.flatMap((field) => rootsIn(wordsOfValue(field))));

/** Of some actions, the one that shares most words with the sentence. Of equals, the one that got furthest. */
export function actionMeant(sentence: Sentence, actions: Action[]): Action | undefined {
  const said = new Set(contentRoots(sentence.tokens));
  const order: Progress[] = ["done", "under_way", "unknown", "open", "failed"];
  const fit = ({ record }: Action): number => new Set(rootsOfRecord(record).filter((root) => said.has(root))).size;
  // A later success of the same call mends an earlier failure, so one word more is not enough to choose the failure.
  const rank = (action: Action): number => fit(action) - order.indexOf(action.progress) * 0.4;
  return actions.slice(-MOST_ACTIONS).toSorted((a, b) => rank(b) - rank(a))[0];
}

/** True when the sentence names what a tool does, and no call of that tool got anywhere. */
export function namesAFailure(sentence: Sentence, actions: Action[]): boolean {
  const said = new Set(contentRoots(sentence.tokens));
  const latest = actions.slice(-MOST_ACTIONS);
  const verbOf = ({ names: [name = ""] }: Action): string | undefined => rootsIn(name)[0];
  return latest.some(
    (action) =>
      said.has(verbOf(action) ?? "") &&
      latest.every((other) => verbOf(other) !== verbOf(action) || other.progress === "failed"),
  );
}

const SHOWS_A_CHANGE = withWords(/<actions.shows_a_change>/);
const ONLY_ALLOWS = /\b(?:can|allowed|eligible|fee|policy|window|deadline|last|next|auto)\b|able\b/;

/** True when a record that is no action shows the state that the sentence reports: by a word of change, or by its new figure. */
export function showsChange(sentence: Sentence, { fields, name, isConversation }: DataRecord): boolean {
  if (isConversation) return false;
  const figures = quantitiesIn(sentence.text).filter(({ unit }) => unit !== "");
  const known = fields.filter((field) => !/^(?:today|now)$/.test(field.name)).flatMap(quantitiesOfField);
  const hasFigures = figures.length > 0 && figures.every((figure) => known.some((each) => agrees(figure, each)));
  const tellsOfIt = (field: Field): boolean =>
    Boolean(field.value) &&
    !ONLY_ALLOWS.test(`${field.name} ${wordsOfValue(field)}`) &&
    SHOWS_A_CHANGE.test(`${name} ${field.name} ${wordsOfValue(field)}`);
  return hasFigures || fields.some(tellsOfIt);
}
