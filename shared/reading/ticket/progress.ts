import { wordsOfName } from "../../basics/names.ts";
import { filled, withWords } from "../languages/packs.ts";
import type { DataRecord, Field } from "./records.ts";

/** How far a refund or an action has got. `open` was asked for and not decided, and `unknown` is a word that code cannot read. */
export type Progress = "done" | "under_way" | "open" | "failed" | "unknown";

const atWordStart = (stems: string): RegExp => new RegExp(filled(`(?<!\\p{L})(?:${stems})`), "u");

const DONE = atWordStart("<progress.done>");
const NOT_DONE = atWordStart("(?:<progress.un>|<progress.not> (?:\\p{L}+ )?)<progress.done>|incomplet");
const FAILED = atWordStart("<progress.failed>");
const OPEN = atWordStart("<progress.open>");
/** "Issued as the customer requested" is no request that is still open. */
const AS_ASKED = withWords(/ <progress.as>(?: \p{L}+){0,3} <progress.request>\p{L}*/u);
const WAITS_FOR_THE_BANK = withWords(
  /(?<!\p{L})<progress.waits_for_the_bank_approved>|<progress.waits_for_the_bank_awaiting>/u,
);
const UNDER_WAY = atWordStart("<progress.under_way>");

/** What the words of a status say. Only whole words count, so "unsuccessful" is no success. */
export function progressIn(words: string): Progress {
  if (FAILED.test(words) || NOT_DONE.test(words)) return "failed";
  if (OPEN.test(words.replace(AS_ASKED, "")) && !WAITS_FOR_THE_BANK.test(words)) return "open";
  if (UNDER_WAY.test(words)) return "under_way";
  return DONE.test(words) ? "done" : "unknown";
}

export const wordsOfValue = ({ value }: Field): string => wordsOfName(String(value));

const STATUS = withWords(/(?:^| )<progress.status>(?! (?:at|on|date|time|url|id|by|updated|changed)(?: |$))(?: |$)/);
const SUCCESS_FLAG = /^(?:is |was )?(?:ok|success|successful|succeeded|erfolg|erfolgreich|[eé]xito|succ[eè]s|sucesso)$/;
const HTTP_STATUS = /^(?:http (?:status|code)|status(?: code)?)$/;
const ERROR = withWords(/(?:^| )<progress.error>(?: (?:code|reason|message))?$/);

export const isStatus = ({ name, value }: Field): boolean => typeof value === "string" && STATUS.test(name);

export const isSuccessFlag = ({ name, value }: Field): boolean => typeof value === "boolean" && SUCCESS_FLAG.test(name);

export const reportsFailure = ({ name, value }: Field): boolean =>
  (SUCCESS_FLAG.test(name) && value === false) ||
  (HTTP_STATUS.test(name) && /^[45]\d\d$/.test(String(value))) ||
  (ERROR.test(name) && Boolean(value) && value !== "none");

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
