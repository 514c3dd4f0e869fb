import { createReadStream } from "node:fs";
import { extname } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { isObject, parseJson } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { FILE_FAULTS } from "../../shared/policy/files.ts";
import { jsonDocument, jsonLines } from "./json-rows.ts";
import type { Row } from "./row.ts";
import { type Columns, csvRows, nameOf, tableRows } from "./table-rows.ts";

export interface ReadOptions {
  encoding: string;
  /** Each as FIELD=COLUMN. */
  map: string[];
  sheet?: string;
}

function renamingOf(pairs: string[]): Map<string, string> {
  return new Map(
    pairs
      .flatMap((list) => list.split(/,(?=[\w. ]+=)/))
      .map((pair) => {
        const [, field, column] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
        if (!field || !column)
          throw new InputError("invalid_config", `--map takes FIELD=COLUMN, such as --map draft_reply="Agent reply".`);
        return [nameOf(column), nameOf(field)];
      }),
  );
}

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

async function* decode(
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
  onBytes: (count: number) => void,
): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  const read = (chunk?: Uint8Array): string => {
    try {
      const text = decoder.decode(chunk, { stream: chunk !== undefined });
      if (!text.includes("\0")) return text;
    } catch {}
    throw new InputError(
      "invalid_file",
      `is not ${encoding.toUpperCase()} text. Name its encoding, such as --encoding windows-1251 or --encoding utf-16le. A spreadsheet must be a file named .xlsx.`,
    );
  };
  for await (const chunk of bytes) {
    onBytes(chunk.length);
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

async function* rowsOf(
  bytes: Readable,
  extension: string,
  options: ReadOptions,
  columns: Columns,
  onBytes: (count: number) => void,
): AsyncGenerator<Row> {
  if (extension === ".xlsx" || extension === ".xlsm") {
    const { sheetOf } = await import("./workbook.ts");
    return yield* tableRows(await sheetOf(await buffer(bytes), options.sheet, columns), columns);
  }
  const { start, whole } = await peek(decode(bytes, options.encoding, onBytes));
  if (/^\s*```/.test(start))
    throw new InputError("invalid_file", "starts with a Markdown fence. Remove the lines with ```.");
  const isList = /^\s*\[\s*(?:[{\]]|$)/.test(start);
  const hasJsonLine = start.split(/\r\n?|\n/, 20).some((line) => line.startsWith("{") && isObject(parseJson(line)));
  const isDocument =
    isList ||
    (!hasJsonLine && (extension === ".json" || (extension === ".jsonl" ? /^\s*\{\s*\n/ : /^\s*\{/).test(start)));
  if (extension === ".csv" || extension === ".tsv") yield* csvRows(whole, start, columns);
  else if (isDocument) yield* jsonDocument(whole, isList);
  else if (hasJsonLine || /^\.(?:json|jsonl|ndjson)$/.test(extension)) yield* jsonLines(whole);
  else yield* csvRows(whole, start, columns);
}

/** The requests in a JSON, JSON Lines, CSV or XLSX file, or on standard input for "-". */
export async function* readRows(
  file: string,
  required: string,
  options: ReadOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<Row> {
  const columns = { required, renamed: renamingOf(options.map) };
  const rename = (key: string): string => columns.renamed.get(nameOf(key)) ?? key;
  let count = 0;
  try {
    for await (const row of rowsOf(
      file === "-" ? process.stdin : createReadStream(file),
      extname(file).toLowerCase(),
      options,
      columns,
      onBytes,
    )) {
      count++;
      const isKeyed = columns.renamed.size > 0 && !row.place.startsWith("row") && "value" in row && isObject(row.value);
      yield isKeyed
        ? {
            ...row,
            value: Object.fromEntries(Object.entries(row.value as object).map(([key, value]) => [rename(key), value])),
          }
        : row;
    }
    if (count === 0) throw new InputError("invalid_file", `holds no requests. Each needs at least ${required}.`);
  } catch (error) {
    const fault =
      error instanceof InputError && error.code === "invalid_file"
        ? error.message
        : FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    throw fault ? new InputError("invalid_file", `${file === "-" ? "Standard input" : file} ${fault}`) : error;
  }
}
