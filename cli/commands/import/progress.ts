import {
  appendFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parseJson, valueAt } from "../../../shared/basics/json.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { jsonLines } from "../../../shared/files/json-rows.ts";

/** How far an import has come. It is saved after every ticket, so that a run which is cut off loses none and repeats none. */
export interface Progress {
  /** The helpdesk that the folder belongs to. */
  source: string;
  since_ms: number;
  has_knowledge: boolean;
  /** The cursor of the page of tickets that is being read. Undefined for the first page, and null after the last. */
  cursor: string | null | undefined;
  /** The length of the cases' file when this was saved. Anything past it is an unfinished ticket, and is cut off. */
  bytes: number;
  cases: number;
}

export interface ImportFolder {
  progress: Progress;
  casesFile: string;
  /** The tickets whose cases are in the file. */
  done: Set<string>;
  save(change: Partial<Progress>): void;
  addTicket(id: string, cases: unknown[]): void;
}

/** Opens the folder of an earlier import of the same helpdesk, or an empty one. Its files are for their owner alone. */
export async function openImportFolder(folder: string, source: string, since_ms: number): Promise<ImportFolder> {
  const [file, casesFile] = [join(folder, "progress.json"), join(folder, "cases.jsonl")];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const fresh = { source, since_ms, has_knowledge: false, cursor: undefined, bytes: 0, cases: 0 };
  const progress = (existsSync(file) ? parseJson(readFileSync(file, "utf8")) : fresh) as Progress | undefined;
  if (progress?.source !== source || (progress === fresh && readdirSync(folder).length > 0))
    throw new InputError(
      "invalid_config",
      `${folder} holds other files, and is left as it is. Name a new folder with --out.`,
    );
  function save(change: Partial<Progress>): void {
    writeFileSync(`${file}.new`, JSON.stringify(Object.assign(progress as Progress, change)));
    renameSync(`${file}.new`, file);
  }
  save({});
  appendFileSync(casesFile, "", { mode: 0o600 });
  if (statSync(casesFile).size < progress.bytes)
    throw new InputError(
      "invalid_config",
      `${casesFile} has been changed since the import stopped. Name a new folder with --out.`,
    );
  if (progress.cursor !== null) truncateSync(casesFile, progress.bytes);
  const done = new Set<string>();
  for await (const row of jsonLines(createReadStream(casesFile, "utf8")))
    if ("value" in row) done.add(String(valueAt(row.value, ["ticket_id"])));
  return {
    progress,
    casesFile,
    done,
    save,
    addTicket(id, cases) {
      const lines = cases.map((each) => `${JSON.stringify(each)}\n`).join("");
      appendFileSync(casesFile, lines);
      done.add(id);
      save({ bytes: progress.bytes + Buffer.byteLength(lines), cases: progress.cases + cases.length });
    },
  };
}
