import { dayOf } from "../basics/time.ts";
import { type AuditRecord, acceptedDecisions, type LogEntry } from "../domain/log-entry.ts";
import type { Counts } from "../domain/ports/quality.ts";
import { DECISIONS, type Decision } from "../domain/verdict.ts";

export function addCounts(total: Counts, more: Counts): Counts {
  for (const [name, amount] of Object.entries(more)) total[name] = (total[name] ?? 0) + amount;
  return total;
}

const counted = (pairs: [name: string, amount: number | boolean | undefined][]): Counts =>
  Object.fromEntries(pairs.flatMap(([name, amount]) => (amount ? [[name, Number(amount)]] : [])));

export type Judged = Pick<
  AuditRecord,
  "decision" | "score" | "confidence" | "route" | "issue_codes" | "cost_usd" | "fallback_reason" | "failed_stages"
>;

export const hasFallenBack = ({
  fallback_reason,
  failed_stages,
}: Pick<Judged, "fallback_reason" | "failed_stages">): boolean =>
  fallback_reason !== null || Object.keys(failed_stages).length > 0;

/** What a check adds with no label. */
export const checkCounts = ({ decision, score, route, cost_usd, issue_codes, ...failures }: Judged): Counts =>
  counted([
    ["cases", 1],
    [`decision:${decision}`, 1],
    ["score_sum", score],
    ["auto_sent", route === "auto_send"],
    ["cost_usd", cost_usd ?? 0],
    ["cost_unknown", cost_usd === null],
    ["fell_back", hasFallenBack(failures)],
    ...issue_codes.map((code): [string, number] => [`issue:${code}`, 1]),
  ]);

export interface Expectation {
  accepts: Decision[];
  expected_issue_codes?: string[];
  forbidden_issue_codes?: string[];
}

/** What a label adds. Where several decisions are right, a right one counts as expected, and a wrong one against the first. */
export function labelCounts(
  { decision, score, confidence, issue_codes }: Judged,
  { accepts, expected_issue_codes = [], forbidden_issue_codes = [] }: Expectation,
): Counts {
  const [isRight, isBad, isSent] = [accepts.includes(decision), !accepts.includes("send"), decision === "send"];
  const hundredths = Math.floor((confidence ?? 0) * 100 + 1e-6);
  return counted([
    ["labelled", 1],
    ["agreed", isRight],
    ["disagreed", !isRight],
    ["only_good_or_bad", accepts.length === (isBad ? DECISIONS.length - 1 : 1)],
    [`confusion:${isRight ? decision : accepts[0]}:${decision}`, 1],
    [isBad ? "bad" : "good", 1],
    ["good_sent", !isBad && isSent],
    ["good_blocked", !isBad && decision === "block"],
    ["bad_sent", isBad && isSent],
    [`sent_at:${score}`, isSent],
    [`bad_sent_at:${score}`, isBad && isSent],
    [`sent_sure:${hundredths}`, isSent && confidence !== undefined],
    [`bad_sent_sure:${hundredths}`, isBad && isSent && confidence !== undefined],
    ...expected_issue_codes.flatMap((code): [string, boolean][] => [
      [`expected:${code}`, true],
      [`found:${code}`, issue_codes.includes(code)],
    ]),
    ...forbidden_issue_codes.map((code): [string, boolean] => [`false_alarm:${code}`, issue_codes.includes(code)]),
  ]);
}

/** What people's work on a stored check adds. A blind label is kept apart, since only it is of a random sample. */
export function peopleCounts(entry: LogEntry): Counts {
  const { qa_score, edit_share, edit_distance, reopened, csat, blind_good, sampled_for } = entry;
  const isAuto = entry.route === "auto_send";
  const accepts = acceptedDecisions(entry);
  const isAudited = sampled_for === "audit" && blind_good !== undefined;
  return addCounts(
    accepts.length > 0 ? labelCounts(entry, { accepts, expected_issue_codes: entry.qa_issue_codes }) : {},
    counted([
      ["audited", isAudited],
      ["audited_bad", isAudited && !blind_good],
      ["qa_scores", qa_score !== undefined],
      ["qa_score_gap_sum", qa_score !== undefined && entry.score - qa_score],
      ["edits", edit_share !== undefined],
      ["edit_share_sum", edit_share],
      ["edit_distance_sum", edit_distance],
      ["auto_reopen_known", isAuto && reopened !== undefined],
      ["auto_reopened", isAuto && reopened],
      ["auto_csats", isAuto && csat !== undefined],
      ["auto_csat_sum", isAuto && csat],
      ...Object.values(entry.false_alarms).map((code): [string, boolean] => [`false_alarm:${code}`, true]),
    ]),
  );
}

/** The Monday, in UTC, of a time's week. */
export function weekOf(time: string | number): string {
  const day = new Date(time);
  day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7));
  return dayOf(day.getTime());
}
