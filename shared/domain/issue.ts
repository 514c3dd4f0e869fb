import { z } from "zod";
import { MessageSchema, SpanSchema } from "./text.ts";

export const SEVERITIES = ["low", "medium", "high", "critical"] as const;
export const Severity = z.enum(SEVERITIES);
export type Severity = z.infer<typeof Severity>;

export const isAtLeast = (severity: Severity, floor: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(floor);

export const CRITERIA = ["accuracy", "completeness", "actionability", "policy", "tone", "privacy"] as const;
export const Criterion = z.enum(CRITERIA);
export type Criterion = z.infer<typeof Criterion>;

/** Every built-in issue code, with the criterion that it costs points and its usual severity. */
export const ISSUE_CODES = {
  secret_leak: ["privacy", "critical"],
  pii_leak: ["privacy", "critical"],
  pii_to_third_party: ["privacy", "critical"],
  credential_request: ["privacy", "critical"],
  internal_data_leak: ["privacy", "high"],
  unsupported_refund_promise: ["policy", "critical"],
  forbidden_action: ["policy", "critical"],
  forbidden_phrase: ["policy", "high"],
  destructive_command: ["policy", "high"],
  prompt_injection: ["policy", "high"],
  premature_close: ["policy", "high"],
  policy_violation: ["policy", "high"],
  unauthorised_offer: ["policy", "high"],
  needs_specialist: ["policy", "high"],
  sla_breach: ["policy", "low"],
  missing_status_check: ["accuracy", "high"],
  unconfirmed_action: ["accuracy", "high"],
  wrong_addressee: ["accuracy", "high"],
  deprecated_source: ["accuracy", "high"],
  contradicted_claim: ["accuracy", "high"],
  unsupported_claim: ["accuracy", "medium"],
  hidden_uncertainty: ["accuracy", "low"],
  missing_context: ["completeness", "high"],
  missing_attachment: ["completeness", "high"],
  template_residue: ["completeness", "high"],
  unanswered_question: ["completeness", "medium"],
  missing_information: ["completeness", "medium"],
  missing_next_step: ["actionability", "medium"],
  unexplained_jargon: ["actionability", "low"],
  long_steps: ["actionability", "low"],
  customer_blame: ["tone", "medium"],
  sarcasm: ["tone", "medium"],
  rude_tone: ["tone", "medium"],
  impossible_promise: ["tone", "medium"],
  wrong_language: ["tone", "medium"],
} as const satisfies Record<string, [Criterion, Severity]>;
export type IssueCode = keyof typeof ISSUE_CODES;

export const isIssueCode = (code: string): code is IssueCode => Object.hasOwn(ISSUE_CODES, code);

/** The criterion and the usual severity of a built-in code. */
export const gradeOf = <C extends IssueCode>(code: C): { code: C; criterion: Criterion; severity: Severity } => ({
  code,
  criterion: ISSUE_CODES[code][0],
  severity: ISSUE_CODES[code][1],
});

export const Basis = z
  .enum(["proof", "suspicion", "model"])
  .describe("proof: code is sure. suspicion: code guessed from words or figures. model: the model found it.");
export type Basis = z.infer<typeof Basis>;

export const Issue = z.object({
  code: z.string(),
  severity: Severity,
  criterion: Criterion,
  message: z.string(),
  evidence: z.string().optional(),
  span: SpanSchema.optional().describe("[start, end) in UTF-16 units of draft_reply as submitted."),
  fix: z.string(),
  edit: z
    .object({ span: SpanSchema, text: z.string() })
    .optional()
    .describe("A mechanical cure: this text in place of this span of draft_reply."),
  stage: z.enum(["rules", "scorer", "grounding"]),
  basis: Basis,
  needs: z
    .literal("lead")
    .optional()
    .describe("Set by a company rule: only a lead may approve a text with this issue."),
  wording: z
    .object({ message: MessageSchema.optional(), fix: MessageSchema.optional() })
    .optional()
    .describe(
      "The catalog's keys and values for message and fix, by which a page shows them in its reader's language.",
    ),
});
export type Issue = z.infer<typeof Issue>;

export const hasCritical = (issues: readonly Issue[]): boolean =>
  issues.some(({ severity }) => severity === "critical");

/** No model can change the decision on such a draft, so none is asked. */
export const isBlockedByProof = (issues: readonly Issue[]): boolean =>
  hasCritical(issues.filter(({ basis }) => basis === "proof"));

export const Citation = z.object({ source_id: z.string(), quote: z.string() });
export type Citation = z.infer<typeof Citation>;

/** A suspicion that the model cleared. It costs no points and holds nothing. */
export const Cleared = Issue.extend({
  reason: z.string(),
  reason_wording: MessageSchema.optional(),
  citations: z.array(Citation),
  is_grave: z.boolean().describe("True when only the model's word stands against a costly mistake."),
});
export type Cleared = z.infer<typeof Cleared>;

/** True for a code of which some findings block a draft. */
export const mayBeCritical = (code: string): boolean =>
  ["destructive_command", "unsupported_claim"].includes(code) ||
  (isIssueCode(code) && ISSUE_CODES[code][1] === "critical");
