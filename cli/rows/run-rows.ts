import { statSync } from "node:fs";
import { SingleBar } from "cli-progress";
import { inOrder } from "../../shared/basics/in-order.ts";
import { isObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Row } from "../../shared/files/row.ts";
import { type FileOptions, readRows } from "./read-rows.ts";

export interface RunOptions extends FileOptions {
  concurrency: number;
}

/** `name` is the row's place with its case_id. */
export type Done<Result> = { place: string; name: string; case_id?: unknown } & (
  | { result: Result }
  | { error: InputError }
);

export interface RowWork<Result> {
  /** The field that every row has. */
  required: string;
  /** An InputError is the row's own, and the rest go on. */
  run(value: unknown): Promise<Result>;
  take(done: Done<Result>): void | Promise<void>;
}

async function runRow<Result>(row: Row, run: RowWork<Result>["run"]): Promise<Done<Result>> {
  if ("error" in row) return { ...row, name: row.place };
  const { place, value } = row;
  const case_id = isObject(value) ? value.case_id : undefined;
  const named = { place, case_id, name: case_id === undefined ? place : `${place}, ${case_id}` };
  try {
    return { ...named, result: await run(value) };
  } catch (error) {
    if (error instanceof InputError) return { ...named, error };
    throw error;
  }
}

function progressOf(file: string): SingleBar | undefined {
  if (!process.stderr.isTTY || file === "-") return undefined;
  const bar = new SingleBar({ format: "{bar} {rows} rows", clearOnComplete: true, stream: process.stderr });
  bar.start(statSync(file, { throwIfNoEntry: false })?.size ?? 0, 0, { rows: 0 });
  return bar;
}

/** Runs every row of a file, a few at a time, with a progress bar on a terminal. */
export async function runRows<Result>(
  file: string,
  options: RunOptions,
  { required, run, take }: RowWork<Result>,
): Promise<void> {
  const bar = progressOf(file);
  let rows = 0;
  try {
    await inOrder(
      readRows(file, required, options, (bytes) => bar?.increment(bytes)),
      options.concurrency,
      (row) => runRow(row, run),
      async (done) => {
        await take(done);
        bar?.increment(0, { rows: ++rows });
      },
    );
  } finally {
    bar?.stop();
  }
}
