import { pipeline, Readable } from "node:stream";
import { parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { isObject, type JsonObject, parseJson } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Row } from "./row.ts";

export interface Columns {
  /** The field whose column marks the header row. */
  required: string;
  /** A column's name as `nameOf` gives it, to the field that it holds. */
  renamed: ReadonlyMap<string, string>;
}

export const nameOf = (header: unknown): string =>
  String(header ?? "")
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

export const HEADER_WITHIN = 30;
const SOURCE_FIELDS = ["retrieved_sources", "sources"];

const fieldsOf = (cells: unknown[], { renamed }: Columns): string[] =>
  cells.map((cell) => renamed.get(nameOf(cell)) ?? nameOf(cell));
const isBlank = (cell: unknown): boolean => String(cell ?? "").trim() === "";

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
  fields.forEach((field, i) => {
    const cell = cells[i] instanceof Date ? cells[i].toISOString() : cells[i];
    if (!field || isBlank(cell)) return;
    const [, parent, key] = /^(customer_context|policy|metadata|actor|author)\.(.+)/.exec(field) ?? [];
    if (parent && key) dotted.push([parent, key, cell]);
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
  return { ...request };
}

/** Takes the first row that has the required column as the header, so that a title may stand above it. */
export async function* tableRows(
  table: AsyncIterable<unknown[]> | Iterable<unknown[]>,
  columns: Columns,
): AsyncGenerator<Row> {
  let fields: string[] | undefined;
  let widest: unknown[] = [];
  let number = 0;
  for await (const cells of table) {
    const place = `row ${++number}`;
    if (cells.every(isBlank)) continue;
    if (fields) {
      const isRagged = !cells.slice(fields.length).every(isBlank);
      yield isRagged
        ? {
            place,
            error: new InputError(
              "invalid_request",
              "The row has more cells than the header. Put quotes around a cell that holds the separator.",
            ),
          }
        : { place, value: requestOf(fields, cells) };
    } else if (fieldsOf(cells, columns).includes(columns.required)) {
      fields = fieldsOf(cells, columns);
      const twice = fields.find((field, i) => field && fields?.indexOf(field) !== i);
      if (twice) throw new InputError("invalid_file", `has two columns for ${twice}. Rename one.`);
      const absent = [...columns.renamed].find(([, field]) => !fields?.includes(field));
      if (absent)
        throw new InputError(
          "invalid_file",
          `has no column "${absent[0]}", which --map names, only ${namesOf(cells)}.`,
        );
    } else if (number > HEADER_WITHIN) break;
    else if (cells.filter((cell) => !isBlank(cell)).length > widest.length)
      widest = cells.filter((cell) => !isBlank(cell));
  }
  if (!fields && widest.length > 0) {
    const named = [...columns.renamed].find(([, field]) => field === columns.required)?.[0];
    throw new InputError(
      "invalid_file",
      named
        ? `has no column "${named}", which --map names, only ${namesOf(widest)}.`
        : `has no ${columns.required} column, only ${namesOf(widest)}. Name it with --map ${columns.required}=COLUMN, the field first.`,
    );
  }
}

const LAYOUT = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** The separator under which the start of the file has the widest header with the required column. */
function delimiterOf(start: string, columns: Columns): string {
  const width = (delimiter: string): number => {
    const rows: string[][] = parseAll(start, {
      ...LAYOUT,
      delimiter,
      to: HEADER_WITHIN,
      skip_records_with_error: true,
    });
    return (
      1000 * (rows.find((cells) => fieldsOf(cells, columns).includes(columns.required))?.length ?? 0) +
      (rows[0]?.length ?? 0)
    );
  };
  return [",", ";", "\t", "|"].reduce((best, delimiter) => (width(delimiter) > width(best) ? delimiter : best));
}

export async function* csvRows(text: AsyncIterable<string>, start: string, columns: Columns): AsyncGenerator<Row> {
  const records = pipeline(Readable.from(text), parse({ ...LAYOUT, delimiter: delimiterOf(start, columns) }), () => {});
  try {
    yield* tableRows(records, columns);
  } catch (error) {
    if (error instanceof InputError || !String((error as { code?: string }).code).startsWith("CSV_")) throw error;
    throw new InputError(
      "invalid_file",
      `has a quote that never closes, after row ${(error as { records?: number }).records}. The file may be cut off.`,
    );
  }
}
