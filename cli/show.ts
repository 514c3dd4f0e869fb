import { styleText } from "node:util";
import type { ValidationResult } from "../shared/domain/validation.ts";
import type { Verdict } from "../shared/domain/verdict.ts";
import type { Pipeline } from "../shared/runtime/pipeline.ts";
import { describeError } from "../shared/runtime/telemetry/errors.ts";
import { legible } from "../workers/console/views/parts.tsx";

const COLOURS = {
  send: "green",
  auto_action: "green",
  edit: "cyan",
  clarification: "cyan",
  review: "yellow",
  human_review: "yellow",
  escalate: "magenta",
  block: "red",
  deny: "red",
} as const;
const LONGEST_EVIDENCE = 200;

/** One line with no control characters, so that a draft cannot steer the terminal. */
export const printable = (text: string): string =>
  text.replace(/\s*\n\s*/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, " ");

const short = (text: string): string =>
  text.replace(/█{9,}/g, "████████").replace(new RegExp(`(?<=^.{${LONGEST_EVIDENCE}}).+`, "su"), "…");

function block(decision: keyof typeof COLOURS, title: string, lines: (string | false | null | undefined)[]): string {
  const label =
    process.stdout.isTTY && process.stdout.hasColors()
      ? styleText(["bold", COLOURS[decision]], decision.toUpperCase())
      : decision.toUpperCase();
  return [`${label}  ${printable(title)}`, ...lines.flatMap((line) => (line ? [`  ${printable(line)}`] : []))].join(
    "\n",
  );
}

export function showVerdict(
  {
    decision,
    ticket_id,
    score,
    risk,
    route,
    issues,
    cleared,
    suggested_revision,
    missing_information,
    warnings,
    audit,
  }: Verdict,
  name: string,
): string {
  return block(
    decision,
    `${name}${ticket_id ? ` · ticket ${ticket_id}` : ""} · score ${score} · ${risk.topic}, ${risk.tier} tier · scored by ${audit.model}`,
    [
      ...issues.flatMap(({ severity, code, message, evidence, fix }) => [
        `${severity} ${code}: ${message}`,
        evidence && `    > ${short(evidence)}`,
        `    fix: ${fix}`,
      ]),
      ...cleared.map(
        ({ code, evidence, reason }) => `cleared ${code}: ${reason}${evidence ? ` > ${short(evidence)}` : ""}`,
      ),
      suggested_revision && `revision: ${suggested_revision}`,
      missing_information.length > 0 && `ask for: ${missing_information.join("; ")}`,
      `route: ${route.action}${route.team ? ` (${route.team})` : ""}. ${route.reason}`,
      ...warnings.map((warning) => `warning: ${warning}`),
    ],
  );
}

export function showValidation(
  { decision, repair, validation, actions, warnings }: ValidationResult,
  name: string,
): string {
  return block(decision, `${name} · repair: ${repair}`, [
    ...validation.errors.map(({ code, path, message }) => `${code}${path && ` at ${path}`}: ${message}`),
    ...actions.map(
      ({ action_preview, requires_approval }) =>
        `action${requires_approval ? ", after approval" : ""}: ${action_preview}`,
    ),
    ...warnings.map((warning) => `warning: ${warning}`),
  ]);
}

/** Tells the operator of an error inside a stage. */
export function showFault(stage: string, error: unknown): void {
  process.stderr.write(`The ${stage} stage failed: ${Object.values(describeError(error)).join(" ")}\n`);
}

/** Makes room for a line where a progress bar may stand. */
export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
}

export function showRowError(name: string, { message }: Error): void {
  clearProgress();
  process.stderr.write(`${printable(`${name}: ${message}`)}\n`);
}

/** Rows of cells as columns that line up. */
export function showTable(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0]?.map((_, i) => Math.max(...cells.map((row) => row[i]?.length ?? 0))) ?? [];
  return cells.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")}`.trimEnd()).join("\n");
}

/** The first few lines of a list, and where the rest are. */
export const firstOf = (lines: string[], most: number, whereElse: string): string[] =>
  lines.length > most ? [...lines.slice(0, most), `  … and ${lines.length - most} more, ${whereElse}.`] : lines;

/** Names the knowledge base's files that gave no text. */
export async function showSkipped({ knowledge }: Pick<Pipeline, "knowledge">): Promise<void> {
  for (const sentence of (await knowledge()).flatMap(({ skipped }) => skipped))
    process.stderr.write(`${legible(sentence)}\n`);
}
