import { acceptedDecisions, type LogEntry } from "../domain/log-entry.ts";
import type { Texts } from "../domain/ports/audit-log.ts";
import { DECISIONS } from "../domain/verdict.ts";
import { storedRequest } from "../reading/ticket/stored-request.ts";
import { type EvalCase, redactedIn } from "./eval-case.ts";

export const isLabelled = ({ qa_decision, blind_good }: LogEntry): boolean =>
  qa_decision !== undefined || blind_good !== undefined;

/** A reviewer's or a helpdesk's label says more than a blind one, so it goes first. */
function labelOf(entry: LogEntry): Pick<EvalCase, "accepts" | "labelled_in"> {
  if (entry.qa_decision || entry.blind_good === undefined)
    return { accepts: acceptedDecisions(entry), labelled_in: entry.labelled_in };
  return {
    accepts: DECISIONS.filter((decision) => (decision === "send") === entry.blind_good),
    labelled_in: entry.sampled_for,
  };
}

/** A stored check as an eval case, which accepts nothing when nobody labelled it. Undefined when its texts are gone. */
export function storedCase(entry: LogEntry, texts: Texts | undefined): EvalCase | undefined {
  const request = texts && storedRequest(texts.stored);
  if (!request) return undefined;
  // A code is forbidden only when every issue with it was a false alarm.
  const forbidden = [...new Set(Object.values(entry.false_alarms))].filter((code) =>
    entry.issue_codes.every((each, i) => each !== code || i in entry.false_alarms),
  );
  return {
    // A due time that was met would be past by now.
    request: entry.issue_codes.includes("sla_breach") ? request : { ...request, sla_due_at: undefined },
    ...labelOf(entry),
    expected_issue_codes: entry.qa_issue_codes,
    forbidden_issue_codes: forbidden.length > 0 ? forbidden : undefined,
    needs_model: false,
    redacted: redactedIn(texts.verdict),
  };
}

/** What the knowledge base gave at the time is left out, so that it is searched as it is today. */
export const withoutKnowledge = (texts: Texts | undefined): Texts | undefined =>
  texts && { ...texts, stored: { ...texts.stored, loaded: { ...texts.stored.loaded, sources: undefined } } };
