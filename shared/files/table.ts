import type { JsonObject } from "../basics/json.ts";
import { isObject, parseJson } from "../basics/json.ts";
import { CheckRequest } from "../domain/check-request.ts";
import { ValidationRequest } from "../domain/validation.ts";
import { withComments } from "./comments.ts";
import type { Row } from "./row.ts";
import { badRow, fileFault } from "./row.ts";

export interface Columns {
  /** The field whose column marks the header row. */
  required: string;
  /** A column's name as `nameOf` gives it, to the field that it holds. */
  renamed: ReadonlyMap<string, string>;
  /** The same, for usual names. One counts only where no other column has its field. */
  usual?: ReadonlyMap<string, string>;
}

export const nameOf = (header: unknown): string =>
  String(header ?? "")
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

export const HEADER_WITHIN = 30;
const LIST_FIELDS = ["tags", "actions", "allowed_actions", "forbidden_actions"];
const SINGLE_FIELDS = [
  ...[CheckRequest, ValidationRequest].flatMap(({ shape }) => Object.keys(shape)),
  ...["case_id", "expected_decision", "text", "role", "public", "private", "at"],
].filter((field) => !LIST_FIELDS.includes(field));
const SOURCE_FIELDS = ["retrieved_sources", "sources"];

export function fieldsOf(cells: unknown[], { renamed, usual }: Columns): string[] {
  const names = cells.map(nameOf);
  const fields = names.map((name) => renamed.get(name) ?? name);
  for (const [name, field] of usual ?? [])
    if (!renamed.has(name) && !fields.includes(field))
      for (const [i, each] of names.entries()) if (each === name) fields[i] = field;
  return fields;
}

export const isBlank = (cell: unknown): boolean => String(cell ?? "").trim() === "";

const namesOf = (cells: unknown[]): string =>
  cells
    .filter((cell) => !isBlank(cell))
    .slice(0, 12)
    .map((cell) => `"${String(cell).slice(0, 30)}"`)
    .join(", ");

export const hasHeader = (table: unknown[][], columns: Columns): boolean =>
  table.slice(0, HEADER_WITHIN).some((cells) => fieldsOf(cells, columns).includes(columns.required));

/** A column named `customer_context.plan` fills one key of that object, and plain text in a sources column is one source. */
function requestOf(fields: string[], cells: unknown[]): JsonObject {
  const request: JsonObject = Object.create(null);
  const dotted: [parent: string, key: string, cell: unknown][] = [];
  const comments: string[] = [];
  fields.forEach((field, i) => {
    const cell = cells[i] instanceof Date ? cells[i].toISOString() : cells[i];
    if (!field || isBlank(cell)) return;
    const [, parent, key] = /^(customer_context|policy|metadata|actor|author)\.(.+)/.exec(field) ?? [];
    if (parent && key) dotted.push([parent, key, cell]);
    else if (field === "draft_reply" && typeof cell === "string") comments.push(cell);
    else if (field in request) request[field] = `${request[field]}, ${cell}`;
    else
      request[field] =
        SOURCE_FIELDS.includes(field) && !/^\s*(?:\[\s*[{\]]|\{)/.test(String(cell))
          ? [{ source_id: "source", text: String(cell) }]
          : cell;
  });
  for (const [parent, key, cell] of dotted) {
    const whole = typeof request[parent] === "string" ? parseJson(request[parent]) : (request[parent] ?? {});
    if (isObject(whole)) request[parent] = { ...whole, [key]: cell };
    else request[`${parent}.${key}`] = cell;
  }
  return withComments({ ...request }, comments);
}

/** A header may repeat for a list, or for comments. Two columns for any other field of a request are a mistake. */
function doubledIn(header: unknown[], fields: string[]): string | undefined {
  return fields.find((field, i) => {
    const first = fields.indexOf(field);
    if (first === i || !SINGLE_FIELDS.includes(field)) return false;
    return field !== "draft_reply" || nameOf(header[i]) !== nameOf(header[first]) || nameOf(header[i]) === field;
  });
}

function requireMapped(header: unknown[], fields: string[], { required, renamed }: Columns): void {
  const absent = [...renamed]
    .filter(([, field]) => field)
    .find(([, field]) => !fields.includes(field) && (field === required || fields.includes(required)));
  if (absent) throw fileFault("file.no_mapped_column", { name: absent[0], paths: namesOf(header) });
  if (!fields.includes(required))
    throw fileFault("file.no_column", { field: required, wanted: required, paths: namesOf(header) });
  const doubled = doubledIn(header, fields);
  if (doubled) throw fileFault("file.two_columns", { field: doubled });
}

export type Table = AsyncIterable<unknown[]> | Iterable<unknown[]>;

/** Takes the first row that has the required column as the header, so that a title may stand above it. */
export async function* tableRows(table: Table, columns: Columns): AsyncGenerator<Row> {
  let fields: string[] | undefined;
  let widest: unknown[] = [];
  let number = 0;
  for await (const cells of table) {
    const place = `row ${++number}`;
    if (cells.every(isBlank)) continue;
    if (fields) {
      const isRagged = !cells.slice(fields.length).every(isBlank);
      yield isRagged ? badRow(place, "file.ragged_row") : { place, value: requestOf(fields, cells) };
    } else if (fieldsOf(cells, columns).includes(columns.required)) {
      fields = fieldsOf(cells, columns);
      requireMapped(cells, fields, columns);
    } else if (number > HEADER_WITHIN) break;
    else if (cells.filter((cell) => !isBlank(cell)).length > widest.length)
      widest = cells.filter((cell) => !isBlank(cell));
  }
  if (!fields && widest.length > 0) requireMapped(widest, fieldsOf(widest, columns), columns);
}
