import type { Pipeline } from "../../shared/runtime/pipeline.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import { legible } from "../../workers/console/views/parts.tsx";
import { printable } from "./printable.ts";

/** Tells the operator of an error inside a stage. */
export function showFault(stage: string, error: unknown): void {
  process.stderr.write(`The ${stage} stage failed: ${Object.values(describeError(error)).join(" ")}\n`);
}

/** Erases the progress bar, so that the next line is not printed over it. */
export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

export function showRowError(name: string, { message }: Error): void {
  clearProgress();
  process.stderr.write(`${printable(`${name}: ${message}`)}\n`);
}

/** Names the knowledge base's files that gave no text. */
export async function showSkipped({ knowledge }: Pick<Pipeline, "knowledge">): Promise<void> {
  for (const sentence of (await knowledge()).flatMap(({ skipped }) => skipped))
    process.stderr.write(`${legible(sentence)}\n`);
}
