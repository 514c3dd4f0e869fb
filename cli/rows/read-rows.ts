import { createReadStream } from "node:fs";
import { extname } from "node:path";
import { InputError } from "../../shared/domain/input-error.ts";
import { contentOf } from "../../shared/files/content.ts";
import { columnsFor, requestsIn } from "../../shared/files/requests.ts";
import type { ReadOptions, Row } from "../../shared/files/row.ts";
import { nameOf } from "../../shared/files/table.ts";
import { FILE_FAULTS } from "../../shared/policy/files.ts";

export interface FileOptions extends ReadOptions {
  /** Each as FIELD=COLUMN. */
  map: string[];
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

/** The requests in a JSON, JSON Lines, CSV or XLSX file, or on standard input for "-". */
export async function* readRows(
  file: string,
  required: string,
  options: FileOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<Row> {
  const columns = columnsFor(required, renamingOf(options.map), options);
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      onBytes(chunk.length);
      yield chunk;
    }
  }
  try {
    yield* requestsIn(await contentOf(bytes(), extname(file).toLowerCase(), options, columns), columns, options);
  } catch (error) {
    const fault =
      error instanceof InputError && error.code === "invalid_file"
        ? error.message
        : FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ""];
    throw fault ? new InputError("invalid_file", `${file === "-" ? "Standard input" : file} ${fault}`) : error;
  }
}
