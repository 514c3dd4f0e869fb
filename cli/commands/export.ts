import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { FOR_EXCEL, withTagsInOneCell } from "../../shared/basics/csv.ts";
import type { JsonObject } from "../../shared/basics/json.ts";
import { authorOf } from "../../shared/domain/check-request.ts";
import type { LogEntry } from "../../shared/domain/log-entry.ts";
import type { AuditLog, Texts } from "../../shared/domain/ports/audit-log.ts";
import { isLabelled, storedCase } from "../../shared/evaluation/stored-case.ts";
import { withAllRecords } from "../with-store.ts";

export interface ExportOptions {
  format: "jsonl" | "csv" | "cases";
  /** In milliseconds since the epoch. */
  since?: number;
  labelled?: boolean;
  texts: boolean;
}

const COLUMNS =
  `check_id at ticket_id profile language topic tier decision route score issue_codes model cost_usd fallback_reason
  policy_version draft_prompt_version review_outcome reviewer qa_decision labelled_in qa_score qa_issue_codes false_alarms
  edit_distance edit_share reopened csat sampled_for blind_good customer_message draft_reply final_text confidence author tags`.split(
    /\s+/,
  );

function rowOf(entry: LogEntry, texts: Texts | undefined): JsonObject {
  const { ticket_id, customer_message, draft_reply } = texts?.stored.request ?? {};
  const row: JsonObject = {
    ...entry,
    false_alarms: Object.values(entry.false_alarms),
    author: entry.author ?? authorOf(texts?.stored.request),
    tags: entry.tags ?? [],
    ticket_id,
    customer_message,
    draft_reply,
    final_text: texts?.final_text,
  };
  return { ...Object.fromEntries(COLUMNS.map((name) => [name, row[name] ?? null])), issues: texts?.verdict.issues };
}

function caseOf(entry: LogEntry, texts: Texts | undefined): JsonObject | undefined {
  const found = storedCase(entry, texts);
  if (!found) return undefined;
  const { request, accepts, redacted, needs_model: _, ...labels } = found;
  return {
    case_id: entry.check_id,
    ...request,
    expected_decision: accepts,
    ...labels,
    ...(redacted.length > 0 && { redacted }),
  };
}

async function* rowsOf(
  log: AuditLog,
  { format, since = 0, labelled, texts }: ExportOptions,
): AsyncGenerator<JsonObject> {
  for await (const entry of log.entries(since)) {
    if ((labelled || format === "cases") && !isLabelled(entry)) continue;
    const row = (format === "cases" ? caseOf : rowOf)(
      entry,
      texts || format === "cases" ? await log.texts(entry.check_id) : undefined,
    );
    if (row) yield format === "csv" ? withTagsInOneCell(row) : row;
  }
}

async function* jsonLines(rows: AsyncIterable<JsonObject>): AsyncGenerator<string> {
  for await (const row of rows) yield `${JSON.stringify(row)}\n`;
}

export const exportLog = (options: ExportOptions): Promise<void> =>
  withAllRecords(({ log }) =>
    options.format === "csv"
      ? pipeline(rowsOf(log, options), stringify({ ...FOR_EXCEL, columns: COLUMNS }), process.stdout)
      : pipeline(rowsOf(log, options), jsonLines, process.stdout),
  );
