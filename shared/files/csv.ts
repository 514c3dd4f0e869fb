import { pipeline, Readable } from "node:stream";
import { parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { fileFault } from "./row.ts";
import type { Columns } from "./table.ts";
import { fieldsOf, HEADER_WITHIN } from "./table.ts";

const LAYOUT = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** The separator under which the start of the file has the widest header with the required column, or else the widest rows. */
function delimiterOf(start: string, columns: Columns): string {
  const width = (delimiter: string): number => {
    const rows: string[][] = parseAll(start, {
      ...LAYOUT,
      delimiter,
      to: HEADER_WITHIN,
      skip_records_with_error: true,
    });
    const header = rows.find((cells) => fieldsOf(cells, columns).includes(columns.required));
    const widths = rows.map(({ length }) => length).sort((a, b) => a - b);
    return 1000 * (header?.length ?? 0) + (widths[Math.floor(widths.length / 2)] ?? 0);
  };
  return [",", ";", "\t", "|"].reduce((best, delimiter) => (width(delimiter) > width(best) ? delimiter : best));
}

export async function* csvTable(
  text: AsyncIterable<string>,
  start: string,
  columns: Columns,
): AsyncGenerator<unknown[]> {
  try {
    yield* pipeline(Readable.from(text), parse({ ...LAYOUT, delimiter: delimiterOf(start, columns) }), () => {});
  } catch (error) {
    const { code, records = 0 } = error as { code?: string; records?: number };
    throw String(code).startsWith("CSV_") ? fileFault("file.open_quote", { row: records }) : error;
  }
}
