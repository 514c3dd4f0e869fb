import { readXlsx, streamXlsxRows } from "hucre/xlsx";
import type { SheetNames } from "../domain/ports/uploads.ts";
import { fileFault } from "./row.ts";
import type { Columns } from "./table.ts";
import { HEADER_WITHIN, hasHeader, nameOf } from "./table.ts";

function refuseAsDamaged(): never {
  throw fileFault("file.not_a_workbook");
}

/** A sheet's rows one at a time, so that a stray cell far away costs nothing. Empty rows keep the others' numbers true. */
async function* rowsIn(bytes: Uint8Array, sheet: string): AsyncGenerator<unknown[]> {
  let next = 0;
  try {
    for await (const { index, values } of streamXlsxRows(bytes, { sheet })) {
      for (; next <= index; next++) yield next === index ? values : [];
    }
  } catch {
    refuseAsDamaged();
  }
}

async function startOf(rows: AsyncIterable<unknown[]>): Promise<unknown[][]> {
  const start: unknown[][] = [];
  for await (const cells of rows) if (start.push(cells) === HEADER_WITHIN) break;
  return start;
}

/** The rows of the sheet of that name, or else of the first that has the header. */
export async function sheetOf(
  bytes: Uint8Array,
  wanted: string | undefined,
  columns: Columns,
): Promise<{ table: AsyncIterable<unknown[]>; sheets: SheetNames }> {
  const names: string[] = [];
  // A filter that takes no sheet is how the library lists them without reading one.
  await readXlsx(bytes, { sheets: ({ name }) => names.push(name) < 0 }).catch(refuseAsDamaged);
  const opened = (read: string): { table: AsyncIterable<unknown[]>; sheets: SheetNames } => ({
    table: rowsIn(bytes, read),
    sheets: { read, others: names.filter((name) => name !== read) },
  });
  for (const name of names)
    if (wanted ? nameOf(name) === nameOf(wanted) : hasHeader(await startOf(rowsIn(bytes, name)), columns))
      return opened(name);
  if (!wanted) return opened(names[0] ?? refuseAsDamaged());
  throw fileFault("file.no_sheet", { name: wanted, paths: names.map((name) => `"${name}"`).join(", ") });
}
