import { isObject } from "../../shared/basics/json.ts";
import { CheckRequest } from "../../shared/domain/check-request.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { SheetContent } from "../../shared/domain/ports/uploads.ts";
import { UPLOAD_LIMITS } from "../../shared/domain/ports/uploads.ts";
import type { Content } from "../../shared/files/content.ts";
import { requestsIn } from "../../shared/files/requests.ts";
import type { ReadOptions, Row } from "../../shared/files/row.ts";
import { fileFault } from "../../shared/files/row.ts";
import { HEADER_WITHIN, hasHeader, isBlank, nameOf } from "../../shared/files/table.ts";
import { ANY_USUAL_COLUMNS, guessColumns } from "../../shared/files/usual-columns.ts";
import { isZendeskTicket } from "../../shared/files/zendesk.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import { toPlain } from "../../shared/reading/text/plain.ts";

/** What a lead can choose a column to be. `text` is a message's, and `draft_reply` a reply's, so one choice serves both. */
export const COLUMN_FIELDS = [
  "draft_reply",
  "customer_message",
  "ticket_id",
  "role",
  "public",
  "private",
  "at",
  "author",
  "tags",
  "retrieved_sources",
  "expected_decision",
] as const;

/** One column of an uploaded sheet. Repeated ones count once. */
export interface SheetColumn {
  title: string;
  /** Its first filled cell. */
  example: string;
  /** One of those above, its own name when a request has a field of that name, or "" when it is not read. */
  field: string;
}

const isRequestField = (name: string): boolean =>
  [...COLUMN_FIELDS, "case_id", ...Object.keys(CheckRequest.shape)].includes(name.split(".")[0] as string);

const filledIn = (cells: unknown[]): number => cells.filter((cell) => !isBlank(cell)).length;

/** The header is the first row that names a reply's text, or else the first of the widest near the top. */
function headerIn(table: unknown[][]): number {
  const top = table.slice(0, HEADER_WITHIN);
  const named = top.findIndex((cells) => filledIn(cells) > 1 && hasHeader([cells], ANY_USUAL_COLUMNS));
  return named >= 0 ? named : top.findIndex((cells) => filledIn(cells) === Math.max(...top.map(filledIn)));
}

/** A guess at what the columns hold. A file of Zendesk's tickets has none to choose. */
export function columnsOf(content: SheetContent): SheetColumn[] {
  const objects =
    "values" in content
      ? content.values.flatMap(({ value }) => (isObject(value) ? [value] : [])).slice(0, HEADER_WITHIN)
      : [];
  if (objects.some(isZendeskTicket)) return [];
  const keys = [...new Set(objects.flatMap(Object.keys))].slice(0, UPLOAD_LIMITS.columns);
  const [header = [], ...rows] =
    "table" in content
      ? content.table.slice(headerIn(content.table))
      : [keys, ...objects.map((each) => keys.map((key) => each[key]))];
  const { fields, messages } = guessColumns(header);
  return header.flatMap((title, i): SheetColumn[] => {
    if (isBlank(title) || header.findIndex((other) => nameOf(other) === nameOf(title)) !== i) return [];
    const cell = rows.find((cells) => !isBlank(cells[i]))?.[i] ?? "";
    const field = messages && fields[i] === "text" ? "draft_reply" : (fields[i] as string);
    const example = scrubbed(
      typeof cell === "object" ? JSON.stringify(cell).slice(0, 2000) : String(cell).slice(0, 2000),
    );
    return [
      {
        title: String(title),
        example: toPlain(example).text.trim().slice(0, 120),
        field: isRequestField(field) && (messages || field !== "role") ? field : "",
      },
    ];
  });
}

/** The sheet's requests, by the columns that the lead confirmed. Throws an InputError for what stops the whole sheet. */
export async function rowsOfSheet(
  content: SheetContent,
  columns: SheetColumn[],
  dates: ReadOptions["dates"],
): Promise<Row[]> {
  if (columns.length > 0 && !columns.some(({ field }) => field === "draft_reply"))
    throw fileFault("file.no_column", { field: "draft_reply", wanted: "draft_reply", paths: "others" });
  // Only a sheet with one row for each message says who wrote the row.
  const messages = columns.some(({ field }) => field === "role");
  const renamed = new Map(
    columns.map(({ title, field }) => [nameOf(title), messages && field === "draft_reply" ? "text" : field]),
  );
  const opened: Content =
    "table" in content
      ? content
      : {
          values: content.values.map(({ place, value, error }) =>
            error ? { place, error: new InputError("invalid_json", error) } : { place, value },
          ),
        };
  const rows: Row[] = [];
  for await (const row of requestsIn(
    opened,
    { required: messages ? "text" : "draft_reply", renamed },
    { encoding: "", messages, dates },
  ))
    if (rows.push(row) > UPLOAD_LIMITS.replies)
      throw fileFault("file.too_many_replies", { most: UPLOAD_LIMITS.replies });
  return rows;
}
