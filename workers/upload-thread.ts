import { extname } from "node:path";
import { Readable } from "node:stream";
import { InputError } from "../shared/domain/input-error.ts";
import { type SheetContent, UPLOAD_LIMITS, type UploadedFile } from "../shared/domain/ports/uploads.ts";
import { contentOf } from "../shared/files/content.ts";
import { fileFault } from "../shared/files/row.ts";
import { isBlank } from "../shared/files/table.ts";
import { ANY_USUAL_COLUMNS } from "../shared/files/usual-columns.ts";
import { messageOf, textOf } from "../shared/messages/catalog.ts";
import { documentsIn } from "./context/knowledge/formats.ts";

/** With an encoding it is a sheet, and without one a file of a knowledge base. */
export type UploadTask = UploadedFile & { encoding?: string };

/** What a file may grow to once it is unpacked. */
const MOST_CHARACTERS = 2 * UPLOAD_LIMITS.file_bytes;

async function firstRows<T>(rows: AsyncIterable<T> | Iterable<T>, isEmpty: (row: T) => boolean): Promise<T[]> {
  const kept: T[] = [];
  for await (const row of rows) {
    if (kept.length < UPLOAD_LIMITS.rows) kept.push(row);
    else if (!isEmpty(row)) throw fileFault("file.too_many_rows", { most: UPLOAD_LIMITS.rows });
  }
  return kept;
}

async function sheetIn({ name, bytes }: UploadedFile, encoding: string): Promise<SheetContent> {
  const content = await contentOf(Readable.from([bytes]), extname(name).toLowerCase(), { encoding }, ANY_USUAL_COLUMNS);
  if ("values" in content) {
    const rows = await firstRows(content.values, () => false);
    return { values: rows.map((row) => ("error" in row ? { place: row.place, error: row.error.message } : row)) };
  }
  const table = await firstRows(content.table, (cells) => cells.every(isBlank));
  return { table: table.map((cells) => cells.slice(0, UPLOAD_LIMITS.columns)), sheets: content.sheets };
}

export default async function read(task: UploadTask): Promise<{ json: string } | { fault: string }> {
  try {
    const json = JSON.stringify(
      await (task.encoding ? sheetIn(task, task.encoding) : documentsIn(task.bytes, task.name)),
    );
    return json.length > MOST_CHARACTERS ? { fault: textOf(messageOf("file.too_heavy")) } : { json };
  } catch (error) {
    if (error instanceof InputError) return { fault: error.message };
    throw error;
  }
}
