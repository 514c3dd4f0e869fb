import { once } from "node:events";
import { unknownFieldIn } from "../../shared/domain/read-input.ts";
import { withoutLabels } from "../../shared/evaluation/eval-case.ts";
import { clearProgress, showRowError } from "../output/notices.ts";
import { printable } from "../output/printable.ts";
import { type Done, type RunOptions, runRows } from "./run-rows.ts";

export interface BatchOptions extends RunOptions {
  json?: boolean;
  failOn?: string;
}

export interface Batch<Result, Answer> {
  /** The field that every request has. */
  required: string;
  /** From the mildest to the strictest. */
  decisions: readonly string[];
  run(request: unknown): Promise<Result>;
  /** What is printed of a result. */
  answerOf(result: Result): Answer;
  show(answer: Answer, name: string): string;
  /** Sees every row, in the file's order. */
  note?(done: Done<Result>): void;
  /** What a person reads after the last row. */
  closing?(): string[];
}

const MOST_IGNORED = 30;

/** Runs every row of a file, and prints the results in the file's order. Gives the exit status. */
export async function runBatch<Result, Answer extends { decision: string; warnings: string[] }>(
  file: string,
  options: BatchOptions,
  { required, decisions, run, answerOf, show, note, closing }: Batch<Result, Answer>,
): Promise<number> {
  const counts = new Map<string, number>();
  const ignored = new Set<string>();

  /** A column that is not read is named once, at the end. */
  function readable(answer: Answer, name: string): string {
    for (const field of answer.warnings.map(unknownFieldIn))
      if (field && ignored.size < MOST_IGNORED) ignored.add(field);
    return show({ ...answer, warnings: answer.warnings.filter((warning) => !unknownFieldIn(warning)) }, name);
  }

  function lineOf(done: Done<Result>): string {
    const { place, name, case_id } = done;
    if ("result" in done) {
      const answer = answerOf(done.result);
      return options.json ? JSON.stringify({ case_id, ...answer }) : `${readable(answer, name)}\n`;
    }
    const { code, message } = done.error;
    return options.json
      ? JSON.stringify({ case_id, error: { code, detail: message, place } })
      : `${printable(`ERROR  ${name}: ${message}`)}\n`;
  }

  async function take(done: Done<Result>): Promise<void> {
    const outcome = "result" in done ? answerOf(done.result).decision : "error";
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    note?.(done);
    if (process.stdout.isTTY) clearProgress();
    if (!process.stdout.write(`${lineOf(done)}\n`)) await once(process.stdout, "drain");
    if (options.json && "error" in done) showRowError(done.name, done.error);
  }

  await runRows(file, options, { required, run: (value) => run(withoutLabels(value)), take });
  const summary = [...decisions, "error"]
    .filter((decision) => counts.has(decision))
    .map((decision) => `${counts.get(decision)} ${decision}`);
  const unread = `Not read, since a request has no such field: ${[...ignored].join(", ")}. --map FIELD=COLUMN reads one.`;
  if (!options.json)
    console.log(
      [...(closing?.() ?? []), ...(ignored.size > 0 ? [printable(unread)] : []), summary.join(", ")].join("\n"),
    );
  if (counts.has("error")) return 2;
  return options.failOn && decisions.slice(decisions.indexOf(options.failOn)).some((decision) => counts.has(decision))
    ? 1
    : 0;
}
