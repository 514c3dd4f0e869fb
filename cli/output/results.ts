import { styleText } from "node:util";
import type { ValidationResult } from "../../shared/domain/validation.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { printable } from "./printable.ts";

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
