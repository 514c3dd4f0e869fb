import { z } from "zod";
import { isObject, type JsonObject } from "../basics/json.ts";
import { ActionNames } from "../domain/check-request.ts";
import { InputError } from "../domain/input-error.ts";
import { Issue } from "../domain/issue.ts";
import { inputReader } from "../domain/read-input.ts";
import { DECISIONS, Decision, type Verdict } from "../domain/verdict.ts";
import { withWords } from "../reading/languages/packs.ts";
import { holdsFiller } from "../reading/sensitive/scrub.ts";

/** A leak that was found in a draft before filler took its place. */
export const Redacted = z.array(Issue.pick({ code: true, span: true }));
export type Redacted = z.infer<typeof Redacted>;

export const redactedIn = ({ issues }: Verdict): Redacted =>
  issues
    .filter(({ code, evidence = "" }) => /^(?:secret|pii)_leak$/.test(code) && holdsFiller(evidence))
    .map(({ code, span }) => ({ code, span }));

/** What an eval case has beside its request. */
const Labels = z.object({
  expected_decision: ActionNames.default([]),
  expected_issue_codes: ActionNames.optional(),
  forbidden_issue_codes: ActionNames.optional(),
  needs_model: z.boolean().default(false),
  redacted: Redacted.default([]),
  labelled_in: z.string().optional(),
});

const isLabel = (field: string): boolean =>
  field === "case_id" || field.startsWith("expected_") || Object.hasOwn(Labels.shape, field);

export const withoutLabels = (row: unknown): unknown =>
  isObject(row) ? Object.fromEntries(Object.entries(row).filter(([field]) => !isLabel(field))) : row;

export interface EvalCase extends Omit<z.infer<typeof Labels>, "expected_decision"> {
  request: JsonObject;
  accepts: Decision[];
}

const readLabels = inputReader(Labels, "invalid_request");

/** A team's own sheet mostly says only whether a reply was good. */
function decisionsOf(label: string): string[] {
  if (withWords(/^<eval_case.good>$/).test(label)) return ["send"];
  return withWords(/^<eval_case.bad>$/).test(label) ? DECISIONS.filter((decision) => decision !== "send") : [label];
}

/** Throws an InputError for a row with no usable expected_decision. In a cell, several are set apart by commas. */
export function evalCaseOf(row: unknown): EvalCase {
  const { expected_decision, ...labels } = readLabels(row);
  const accepts = z
    .array(Decision)
    .min(1)
    .safeParse(expected_decision.flatMap((cell) => cell.split(/\s*[|/]\s*/)).flatMap(decisionsOf)).data;
  if (expected_decision.length === 0)
    throw new InputError(
      "invalid_request",
      "expected_decision is missing. Name its column with --map expected_decision=COLUMN, or use `draftgate check`.",
    );
  if (!accepts)
    throw new InputError(
      "invalid_request",
      `expected_decision must be good, bad, or one or more of: ${DECISIONS.join(", ")}.`,
    );
  return { ...labels, accepts, request: withoutLabels(row) as JsonObject };
}
