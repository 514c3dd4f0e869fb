import type { CheckRecord, CheckResult } from "../../domain/check-record.ts";
import type { LogEntry } from "../../domain/log-entry.ts";
import type { Texts } from "../../domain/ports/audit-log.ts";
import type { Fields } from "../../domain/ports/history.ts";
import type { Review } from "../../domain/review-outcome.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { requireKnownFormat, storedResult } from "./formats.ts";
import { fromJson } from "./script.ts";

// Reads the two hashes of a finished check, whether they come from Redis or from their copy in the history.

export const FALSE_ALARM = "false_alarm:";

export function entryOf({
  format,
  counted: _counted,
  ticket: _ticket,
  audit,
  ...fields
}: Fields): LogEntry | undefined {
  if (!audit) return undefined;
  requireKnownFormat(format);
  const entry = { ...JSON.parse(audit), false_alarms: {} };
  for (const [name, json] of Object.entries(fields)) {
    if (name.startsWith(FALSE_ALARM)) entry.false_alarms[name.slice(FALSE_ALARM.length)] = JSON.parse(json);
    else entry[name] = JSON.parse(json);
  }
  return entry;
}

type SomeFields = Record<string, string | null | undefined>;

export function textsIn({ format, result, stored, final_text, approved_text }: SomeFields): Texts | undefined {
  requireKnownFormat(format);
  if (!result) return undefined;
  return {
    verdict: storedResult(JSON.parse(result)) as Verdict,
    stored: fromJson(stored) ?? {},
    final_text: fromJson(final_text ?? approved_text),
  };
}

/** What a record's own fields cannot say. */
export type Surroundings = Pick<CheckRecord, "item" | "isSuperseded" | "isTicketHeld" | "controls">;

export function checkResultOf(
  { format, result, review, approved_text, withdrawn }: SomeFields,
  surroundings: Surroundings,
): CheckResult | undefined {
  requireKnownFormat(format);
  if (!result) return undefined;
  return {
    result: storedResult(JSON.parse(result)),
    review: fromJson<Review>(review),
    approved_text: fromJson<string>(approved_text),
    isWithdrawn: Boolean(withdrawn),
    ...surroundings,
  };
}

export function checkRecordOf(fields: SomeFields, surroundings: Surroundings): CheckRecord | undefined {
  const finished = checkResultOf(fields, surroundings);
  return (
    finished && {
      ...finished,
      stored: fromJson(fields.stored) ?? {},
      callback_url: fields.callback ?? undefined,
      onClose: fields.on_close ? fields.on_close.split(",") : [],
    }
  );
}

export const named = (names: string[], values: (string | null)[]): SomeFields =>
  Object.fromEntries(names.map((name, i) => [name, values[i]]));
