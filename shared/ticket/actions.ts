import { memoized } from "../memoized.ts";
import { isConditional, isNegated, partOf } from "../text/grammar.ts";
import type { Sentence } from "../text/sentences.ts";
import { wordsOfName } from "../text/tokens.ts";
import { wordList } from "../text/word-list.ts";
import { type Progress, toldProgress, wordsOfValue } from "./progress.ts";
import { CONTEXT_ID, type DataRecord, rootsOf } from "./records.ts";
import type { Ticket } from "./ticket.ts";

const CHANGED =
  "cancelled|canceled|changed|moved|rebooked|rescheduled|updated|upgraded|downgraded|switched|extended|renewed|paused|frozen|unlocked|unblocked|blocked|deleted|removed|restored|activated|deactivated|transferred|replaced|booked|reserved";
const CHANGED_RU =
  "отменил*|изменил*|поменял*|перенес|перенесла|перенесли|перевел|перевела|перевели|обновил*|продлил*|приостановил*|заморозил*|разблокировал*|заблокировал*|удалил*|восстановил*|активировал*|подключил*|отключил*|заменил*|забронировал*";

/** The writer says that they changed something. Looking a thing up or passing it on changes nothing. */
const REPORTS_A_CHANGE = wordList({
  en: `i|we have ? ? ${CHANGED}, i ? ${CHANGED}, gone ahead and ${CHANGED}`,
  ru: `я|мы ? ? ${CHANGED_RU}, ^уже|готово ${CHANGED_RU}`,
});

export const reportsAction = (sentence: Sentence): boolean =>
  !sentence.isQuestion &&
  REPORTS_A_CHANGE.all(sentence).some(
    (match) => !isNegated(sentence, match) && !isConditional(partOf(sentence, 0, match.to)),
  );

/** A tool's call or an agent's action that was meant to change something. */
export interface Action {
  record: DataRecord;
  progress: Progress;
}

const HOLDS_ACTIONS = /action|tool|calls?$|operation|действи|операци|aktion|accion|acción|ações|acoes/;
const NAMES_THE_ACTION =
  /^(?:tool|action|function|operation|name|type|tool name|действие|aktion|acci[oó]n|herramienta|outil|a[cç][aã]o)$/;
const ONLY_READS =
  /^(?:get|list|search|find|look ?up|fetch|check|read|query|quote|calculate|estimate|track)\b|\blookup$/;

/** What the record says of itself, or else what its result says. */
const progressOf = (record: DataRecord): Progress | undefined =>
  toldProgress(record.fields) ??
  record.children
    .filter(({ key }) => /result|response|output|error/.test(key))
    .map((child) => (child.key === "error" ? "failed" : progressOf(child)))
    .find(Boolean);

function actionsIn(record: DataRecord): Action[] {
  const isToolsSource = !record.parent && record.source_id !== CONTEXT_ID && /^tool/i.test(record.source_id);
  const names = record.fields.filter(({ name }) => NAMES_THE_ACTION.test(name));
  const isAction =
    isToolsSource ||
    (record.fields.length > 0 && HOLDS_ACTIONS.test(record.key) && !/transaction/.test(record.key)) ||
    names.some(({ name }) => name !== "name" && name !== "type");
  if (!isAction) return record.children.flatMap(actionsIn);
  const called = [
    ...names.map(wordsOfValue),
    ...(isToolsSource ? [wordsOfName(record.source_id).slice(4).trim()] : []),
  ];
  return called.some((name) => ONLY_READS.test(name)) ? [] : [{ record, progress: progressOf(record) ?? "unknown" }];
}

export const actionsOf = memoized((ticket: Ticket): Action[] => rootsOf(ticket).flatMap(actionsIn));
