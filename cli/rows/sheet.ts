import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Options } from "csv-stringify";
import { stringify } from "csv-stringify/sync";
import type { JsonObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";

/** The BOM tells Excel that it is UTF-8, and a cell that would start a formula gets an apostrophe before it. */
export const FOR_EXCEL: Options = {
  header: true,
  bom: true,
  escape_formulas: true,
  quoted_match: /[;\t\r\n]/,
  record_delimiter: "windows",
  cast: { boolean: String, object: (list: object) => Object.values(list).join(" ") },
};

/** Starts a CSV file, and gives the function that adds a row. It replaces only a file that has the same header. */
export function openSheet(path: string, columns: string[]): (row: JsonObject) => void {
  const header = stringify([], { ...FOR_EXCEL, columns });
  try {
    if (existsSync(path) && !readFileSync(path, "utf8").startsWith(header))
      throw new InputError("invalid_file", `${path} holds other data, and is left as it is. Name a new file.`);
    writeFileSync(path, header);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError("invalid_file", `${path} cannot be written (${code}). Close it, or name another file.`);
  }
  return (row) => appendFileSync(path, stringify([row], { ...FOR_EXCEL, columns, header: false, bom: false }));
}
