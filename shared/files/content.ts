import { buffer } from "node:stream/consumers";
import { isObject, parseJson } from "../basics/json.ts";
import { InputError } from "../domain/input-error.ts";
import type { SheetNames } from "../domain/ports/uploads.ts";
import { csvTable } from "./csv.ts";
import { jsonDocument, jsonLines } from "./json-rows.ts";
import type { ReadOptions, Row } from "./row.ts";
import { fileFault } from "./row.ts";
import type { Columns, Table } from "./table.ts";
import { withTicketsAsRows } from "./zendesk.ts";

/** A file holds the cells of a table, or JSON values. */
export type Content = { table: Table; sheets?: SheetNames } | { values: AsyncIterable<Row> | Iterable<Row> };

function decoderFor(encoding: string): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(
      "invalid_config",
      `--encoding ${encoding} is not known. Try windows-1251, windows-1252 or utf-16le.`,
    );
  }
}

async function* decode(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  const read = (chunk?: Uint8Array): string => {
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes("\0")) return text;
    } catch {}
    throw fileFault("file.not_text", { name: encoding.toUpperCase() });
  };
  for await (const chunk of bytes) {
    yield read(chunk);
  }
  yield read();
}

const LOOK_AHEAD = 65_536;

/** The start of the text, by which its layout is told, and the whole text again. */
async function peek(text: AsyncGenerator<string>): Promise<{ start: string; whole: AsyncIterable<string> }> {
  let start = "";
  while (start.length < LOOK_AHEAD && !/^\s*\{.*\}\r?\n/.test(start)) {
    const { value, done } = await text.next();
    if (done) break;
    start += value;
  }
  async function* whole(): AsyncGenerator<string> {
    yield start;
    yield* text;
  }
  return { start, whole: whole() };
}

/** Opens a JSON, JSON Lines, CSV or XLSX file. `columns` help to find its separator or its sheet. */
export async function contentOf(
  bytes: AsyncIterable<Uint8Array>,
  extension: string,
  options: ReadOptions,
  columns: Columns,
): Promise<Content> {
  if (extension === ".xlsx" || extension === ".xlsm") {
    const { sheetOf } = await import("./workbook.ts");
    return sheetOf(await buffer(bytes), options.sheet, columns);
  }
  const { start, whole } = await peek(decode(bytes, options.encoding));
  if (/^\s*```/.test(start)) throw fileFault("file.fenced");
  if (extension === ".csv" || extension === ".tsv") return { table: csvTable(whole, start, columns) };
  const isList = /^\s*\[\s*(?:[{\]]|$)/.test(start);
  const hasJsonLine = start.split(/\r\n?|\n/, 20).some((line) => line.startsWith("{") && isObject(parseJson(line)));
  const isDocument =
    isList ||
    (!hasJsonLine && (extension === ".json" || (extension === ".jsonl" ? /^\s*\{\s*\n/ : /^\s*\{/).test(start)));
  if (isDocument) return { values: withTicketsAsRows(jsonDocument(whole, isList)) };
  if (hasJsonLine || /^\.(?:json|jsonl|ndjson)$/.test(extension))
    return { values: withTicketsAsRows(jsonLines(whole)) };
  return { table: csvTable(whole, start, columns) };
}
