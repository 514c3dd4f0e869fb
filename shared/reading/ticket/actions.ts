import { memoized } from "../../basics/memoized.ts";
import { wordsOfName } from "../../basics/names.ts";
import { agrees } from "../text/agreement.ts";
import { contentRoots, isConditional, isNegated, partOf } from "../text/grammar.ts";
import { quantitiesIn } from "../text/quantities.ts";
import type { Sentence } from "../text/sentences.ts";
import { tokenize } from "../text/tokens.ts";
import { wordList } from "../text/word-list.ts";
import { quantitiesOfField } from "./amounts.ts";
import { isStatus, isSuccessFlag, type Progress, reportsFailure, toldProgress, wordsOfValue } from "./progress.ts";
import { CONTEXT_ID, type DataRecord, type Field, rootsOf, withDescendants } from "./records.ts";
import type { Ticket } from "./ticket.ts";

const CHANGED =
  "cancelled|canceled|changed|moved|rebooked|rescheduled|updated|upgraded|downgraded|switched|extended|renewed|paused|frozen|unlocked|unblocked|blocked|deleted|removed|restored|activated|deactivated|transferred|replaced|booked|reserved";
const CHANGED_RU =
  "отменил*|изменил*|поменял*|перенес|перенесла|перенесли|перевел|перевела|перевели|обновил*|продлил*|приостановил*|заморозил*|разблокировал*|заблокировал*|удалил*|восстановил*|активировал*|подключил*|отключил*|заменил*|забронировал*";

/** The writer says that they changed something. Looking a thing up or passing it on changes nothing. */
const REPORTS_A_CHANGE = wordList({
  en: `i|we have ? ? ${CHANGED}, i|we have ? set up, i ? ${CHANGED}, gone ahead and ${CHANGED}, your .. has|have ? been ? ${CHANGED}, your .. is|are now ${CHANGED}, your .. is|are changed|moved|rebooked|rescheduled|cancelled|canceled`,
  ru: `я|мы ? ? ${CHANGED_RU}, ^уже|готово ${CHANGED_RU}, ваш|ваша|ваше|ваши .. отменен*|изменен|изменена|изменены|перенесен*|продлен|продлена`,
  de: "habe|haben ... .. storniert|geändert|umgebucht|verschoben|gekündigt|umgestellt|verlängert|pausiert|gesperrt|entsperrt|gelöscht|angepasst|eingetragen|gesenkt|erhöht",
  es: "he|hemos ? cancelado|anulado|cambiado|modificado|actualizado|activado|desactivado|bloqueado|desbloqueado|añadido|reservado|eliminado|corregido, he|hemos hecho|realizado el|la cambio|cancelación|reserva",
  fr: "j'ai|j’ai|avons ? annulé|modifié|changé|déplacé|reporté|résilié|activé|désactivé|bloqué|débloqué|supprimé|transféré|échangé|corrigé",
  pt: "cancelei|alterei|mudei|troquei|remarquei|tranquei|pausei|ativei|desativei|bloqueei|desbloqueei|atualizei|transferi|antecipei|adiei",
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

const MOST_ACTIONS = 50;
const HOLDS_ACTIONS = /action|tool|calls?$|operation|действи|операци|aktion|accion|acción|ações|acoes/;
const NAMES_THE_ACTION =
  /^(?:tool|action|function|operation|op|name|type|tool name|действие|aktion|acci[oó]n|herramienta|outil|a[cç][aã]o)$/;
const ONLY_READS =
  /^(?:get|list|search|find|look ?up|fetch|check|read|query|quote|calculate|estimate|track)\b|\blookup$/;

/** What the record says of itself, or else what its result says. */
const progressOf = (record: DataRecord): Progress | undefined =>
  toldProgress(record.fields) ??
  record.children
    .filter(({ key }) => /result|response|output|error/.test(key))
    .map((child) => (child.key === "error" ? "failed" : progressOf(child)))
    .find(Boolean);

const CANCELS = /^(?:cancel|отмен)/;

/** "Cancelled" is a failure for any action but one that sets out to cancel. */
const isCancellation = (record: DataRecord, names: string[]): boolean =>
  names.some((name) => CANCELS.test(name)) &&
  withDescendants(record).some(({ fields }) =>
    fields.some((field) => isStatus(field) && /^(?:cancell?ed|отменен)/.test(wordsOfValue(field))),
  ) &&
  !record.fields.some(reportsFailure);

function actionsIn(record: DataRecord): Action[] {
  const isToolsSource = !record.parent && record.source_id !== CONTEXT_ID && /^tool/i.test(record.source_id);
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
  return called.some((name) => ONLY_READS.test(name))
    ? []
    : [{ record, progress: isCancellation(record, called) ? "done" : (progressOf(record) ?? "unknown") }];
}

export const actionsOf = memoized((ticket: Ticket): Action[] => rootsOf(ticket).flatMap(actionsIn));

const rootsOfRecord = (record: DataRecord): string[] =>
  withDescendants(record).flatMap(({ fields }) =>
    fields.flatMap((field) => contentRoots(tokenize(wordsOfValue(field)))),
  );

/** Of some actions, the one that shares most words with the sentence. Of equals, the one that got furthest. */
export function actionMeant(sentence: Sentence, actions: Action[]): Action | undefined {
  const said = new Set(contentRoots(sentence.tokens));
  const order: Progress[] = ["done", "under_way", "unknown", "open", "failed"];
  const fit = ({ record }: Action): number => new Set(rootsOfRecord(record).filter((root) => said.has(root))).size;
  // A later success of the same call mends an earlier failure, so one word more is not enough to choose the failure.
  const rank = (action: Action): number => fit(action) - order.indexOf(action.progress) * 0.4;
  return actions.slice(-MOST_ACTIONS).toSorted((a, b) => rank(b) - rank(a))[0];
}

const SHOWS_A_CHANGE =
  /cancel|chang|mov(?:ed|e)|rebook|reschedul|updat|upgrad|downgrad|extend|renew|paus|froz|freez|lock|delet|remov|restor|activat|transferr|replac|booked|reserved|отмен|измен|перен[ео]с|продл|приостанов|заморо|блокир|удал|восстанов|активир|подключ|отключ|замен/;
const ONLY_ALLOWS = /\b(?:can|allowed|eligible|fee|policy|window|deadline|last|next|auto)\b|able\b/;

/** True when a record that is no action shows the state that the sentence reports: by a word of change, or by its new figure. */
export function showsChange(sentence: Sentence, { fields, name, isConversation }: DataRecord): boolean {
  if (isConversation) return false;
  const figures = quantitiesIn(sentence.text).filter(({ unit }) => unit !== "");
  const known = fields.filter((field) => !/^(?:today|now)$/.test(field.name)).flatMap(quantitiesOfField);
  const hasFigures = figures.length > 0 && figures.every((figure) => known.some((each) => agrees(figure, each)));
  const tellsOfIt = (field: Field): boolean =>
    Boolean(field.value) &&
    !ONLY_ALLOWS.test(field.name) &&
    SHOWS_A_CHANGE.test(`${name} ${field.name} ${wordsOfValue(field)}`);
  return hasFigures || fields.some(tellsOfIt);
}
