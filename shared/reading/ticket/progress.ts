import { wordsOfName } from "../../basics/names.ts";
import type { DataRecord, Field } from "./records.ts";

/** How far a refund or an action has got. `open` was asked for and not decided, and `unknown` is a word that code cannot read. */
export type Progress = "done" | "under_way" | "open" | "failed" | "unknown";

const atWordStart = (stems: string): RegExp => new RegExp(`(?<!\\p{L})(?:${stems})`, "u");

const DONE_STEMS =
  `succe|process(?:ed|ing)|complet|approved|issued|refunded|credited|applied|reversed|paid|sent(?!\\p{L})|initiat|schedul|done|settled|granted|confirmed|posted|waived|progress|added|returned|released|transferred|executed|finished|accepted|true$|yes$|ok$|
  одобр|выполн|зачисл|оформлен|возвращ|начисл|отправ|провед|выплач|перечисл|согласован|исполн|заверш|обработ|выдан|успеш|учтен|да$|
  erfolgreich|erstattet|ausgeführt|ausgezahlt|abgeschlossen|gutgeschrieben|gebucht|bestätigt|veranlasst|überwiesen|
  éxito|exitos|emitid|reembolsad|realizad|aprobad|confirmad|procesad|abonad|
  réussi|succès|effectué|remboursé|validé|confirmé|émis|terminé|sucesso|concluíd|concluid|estornad|aprovad|efetuad|processad`.replace(
    /\s/g,
    "",
  );
const DONE = atWordStart(DONE_STEMS);
const NOT_DONE = atWordStart(
  `(?:un|non ?|не|(?:not|never|не|nicht|no|não|pas) (?:\\p{L}+ )?)(?:${DONE_STEMS})|incomplet`,
);
const FAILED = atWordStart(
  `reject|declin|denied|refused|fail|cancel|void|expired|error|abort|bounced|timed? ?out|ineligible|^not |^no |^false$|отклон|отказ|отмен|ошибк|^не |fehl|abgelehnt|rechazad|fallid|denegad|échec|échou|refusé|rejet|falh|recusad|rejeitad|negad|erro$`,
);
const OPEN = atWordStart(
  "request|review|await|approval|submitted|draft|new$|open|investigat|verif|on hold|propos|required|requires|рассмотр|запро[сш]|заявк|ожида|проверк|согласовани|подан",
);
/** "Issued as the customer requested" is no request that is still open. */
const AS_ASKED = / (?:as|at|on|per|по)(?: \p{L}+){0,3} (?:request|запрос|заявк)\p{L}*/u;
const WAITS_FOR_THE_BANK =
  /(?<!\p{L})(?:approved|одобрен)|awaiting (?:bank|payout|transfer|settlement)|ожидает (?:выплаты|зачисления|перечисления)/u;
const UNDER_WAY = atWordStart(
  "pending|queued|in bearbeitung|en curso|en proceso|en cours|em andamento|em processamento",
);

/** What the words of a status say. Only whole words count, so "unsuccessful" is no success. */
export function progressIn(words: string): Progress {
  if (FAILED.test(words) || NOT_DONE.test(words)) return "failed";
  if (OPEN.test(words.replace(AS_ASKED, "")) && !WAITS_FOR_THE_BANK.test(words)) return "open";
  if (UNDER_WAY.test(words)) return "under_way";
  return DONE.test(words) ? "done" : "unknown";
}

export const wordsOfValue = ({ value }: Field): string => wordsOfName(String(value));

const STATUS =
  /(?:^| )(?:status|state|result|decision|outcome|resolution|stage|статус|состояние|решение|результат|ergebnis|estado|resultado|statut|état|situa[cç][aã]o)(?! (?:at|on|date|time|url|id|by|updated|changed)(?: |$))(?: |$)/;
const SUCCESS_FLAG = /^(?:is |was )?(?:ok|success|successful|succeeded|erfolg|erfolgreich|[eé]xito|succ[eè]s|sucesso)$/;
const ERROR = /(?:^| )(?:errors?|failure|ошибка)(?: (?:code|reason|message))?$/;

export const isStatus = ({ name, value }: Field): boolean => typeof value === "string" && STATUS.test(name);

export const isSuccessFlag = ({ name, value }: Field): boolean => typeof value === "boolean" && SUCCESS_FLAG.test(name);

export const reportsFailure = ({ name, value }: Field): boolean =>
  (SUCCESS_FLAG.test(name) && value === false) || (ERROR.test(name) && Boolean(value) && value !== "none");

/** What these fields say outright, by a status, a flag or an error. Undefined when they do not say. */
export function toldProgress(fields: readonly Field[]): Progress | undefined {
  if (fields.some(reportsFailure)) return "failed";
  const told = fields.filter(isStatus).map((field) => progressIn(wordsOfValue(field)));
  const byStatus = (["failed", "unknown", "done", "under_way", "open"] as const).find((each) => told.includes(each));
  return byStatus ?? (fields.some(({ name, value }) => SUCCESS_FLAG.test(name) && value === true) ? "done" : undefined);
}

/** True for a record inside a call that failed, such as the arguments beside `ok: false`. */
export function isInFailedCall({ parent }: DataRecord): boolean {
  if (!parent) return false;
  return parent.fields.some(({ name, value }) => SUCCESS_FLAG.test(name) && value === false) || isInFailedCall(parent);
}
