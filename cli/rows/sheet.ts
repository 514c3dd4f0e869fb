import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { FOR_EXCEL } from "../../shared/basics/csv.ts";
import type { JsonObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";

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
