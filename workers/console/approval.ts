import type { Fault } from "../../shared/domain/fault.ts";
import type { Issue } from "../../shared/domain/issue.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import type { ReviewAction, User } from "../../shared/domain/review.ts";
import type { RouterOutput, Stored } from "../../shared/domain/stage-outputs.ts";
import type { ValidationResult } from "../../shared/domain/validation.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { holdsFiller } from "../../shared/reading/sensitive/scrub.ts";
import { storedRequest } from "../../shared/reading/ticket/stored-request.ts";

/** A text that someone wants to send, as it may be stored, with what the gate finds in it. */
export interface Candidate {
  text: string;
  issues: Issue[];
}

/** The members of a refusal that a deliberate second step can overcome. */
export interface Unconfirmed extends Partial<Candidate> {
  /** What to give as `seen`. */
  to_confirm: string[];
}

const isCritical = ({ severity }: Issue): boolean => severity === "critical";

/** A company rule may keep an approval for a lead, who then needs no reason. */
export const needsLead = ({ issues }: Pick<Candidate, "issues">): boolean =>
  issues.some(({ needs }) => needs === "lead");

/** Who can approve it: anyone, a lead with a reason, or nobody. */
export function whoMayApprove({ text, issues }: Candidate): "reviewer" | "lead" | "nobody" {
  if (holdsFiller(text) || issues.some(({ code }) => code === "secret_leak")) return "nobody";
  return issues.some(isCritical) ? "lead" : "reviewer";
}

/** An action with filler in its data, or one that was never checked, cannot be taken as it is. */
export const isApprovable = ({ value, actions, audit }: ValidationResult): boolean =>
  (value !== null || actions.length > 0) && !audit.error_codes.includes("sensitive_value");

/** These two only say that a person must decide. Any other error says that something is wrong with the output. */
const NEEDS_A_PERSON = ["low_confidence_for_auto_action", "dangerous_action_without_review"];

export const faultsOf = ({ validation }: ValidationResult): Fault[] =>
  validation.errors.filter(({ code }) => !NEEDS_A_PERSON.includes(code));

const codesOf = (faults: { code: string }[]): string[] => [...new Set(faults.map(({ code }) => code))];

const isUnseen = (codes: string[], { seen }: ReviewAction): boolean =>
  seen !== undefined && codes.some((code) => !seen.includes(code));

/** Throws a Refusal unless the model's output may be acted on. */
export function requireActionable(result: ValidationResult, action: ReviewAction): void {
  if (!isApprovable(result))
    throw new Refusal(
      422,
      "not_approvable",
      "The output has no valid value, or holds a secret, so there is nothing to act on. Reject it.",
    );
  const to_confirm = codesOf(faultsOf(result));
  if (isUnseen(to_confirm, action))
    throw new Refusal(422, "unseen_faults", "The output has faults. Read them, and confirm if it may be acted on.", {
      to_confirm,
    });
}

/** Checks a request under the policy as it is now. */
export type Recheck = (input: unknown) => Promise<RouterOutput>;

/** The stored verdict speaks for the draft itself, unless the rules never ran on it. Any other text is checked now. */
export async function candidateOf(
  text: string,
  verdict: Verdict,
  stored: Stored,
  recheck: Recheck,
): Promise<Candidate> {
  const wasRuled = (judged: Verdict): boolean =>
    ["rules", "aggregator", "router"].every((stage) => !(stage in judged.audit.failed_stages));
  if (text === stored.request?.draft_reply && wasRuled(verdict)) return { text, issues: verdict.issues };
  const again = await recheck({ ...storedRequest(stored), profile: verdict.audit.profile, draft_reply: text });
  if (!wasRuled(again.verdict))
    throw new Refusal(503, "recheck_failed", "The text could not be checked, so it is not approved. Try again.");
  // What only a model saw does not go away because the model is down now.
  const unjudged =
    again.verdict.audit.model === "builtin" ? verdict.issues.filter(({ stage }) => stage === "scorer") : [];
  const carried = unjudged.filter((issue) => isCritical(issue) && text.includes(issue.evidence ?? ""));
  return {
    text: again.stored.request?.draft_reply as string,
    issues: [...carried.map(({ span: _span, edit: _edit, ...issue }) => issue), ...again.verdict.issues],
  };
}

/** The issues that stand against an approval: the critical ones, and the high ones that the draft's own verdict did not show. */
export const objectionsTo = ({ issues }: Candidate, verdict: Verdict): Issue[] =>
  issues.filter(
    (issue) =>
      isCritical(issue) ||
      ((issue.severity === "high" || issue.needs) &&
        !verdict.issues.some(({ code, evidence }) => code === issue.code && evidence === issue.evidence)),
  );

/** Throws a Refusal, with the text and its issues, unless this user may approve it. Gives whether that overrides a block. */
export function requireApprovable(
  candidate: Candidate,
  verdict: Verdict,
  action: ReviewAction,
  { role }: User,
): boolean {
  const who = whoMayApprove(candidate);
  const to_confirm = codesOf(objectionsTo(candidate, verdict));
  if (who === "nobody")
    throw new Refusal(
      422,
      "holds_secret",
      "The text holds a secret, a card number or a government id, or the filler that hides one. Remove it.",
      candidate,
    );
  if (who === "lead" && role !== "lead")
    throw new Refusal(
      403,
      "critical_issue",
      "The text has a critical issue. Fix it, or ask a lead to override the block.",
      candidate,
    );
  if (needsLead(candidate) && role !== "lead")
    throw new Refusal(
      403,
      "rule_needs_lead",
      "By a company rule, only a lead may approve this text. Change it, or ask a lead.",
      candidate,
    );
  if (who === "lead" && (!action.reason?.trim() || isUnseen(to_confirm, action)))
    throw new Refusal(
      422,
      "needs_reason",
      "The text has a critical issue. Fix it, or give a reason to override the block.",
      { ...candidate, to_confirm },
    );
  if (isUnseen(to_confirm, action))
    throw new Refusal(422, "unseen_issues", "The text has a new issue. Fix it, or confirm that it may go as it is.", {
      ...candidate,
      to_confirm,
    });
  return who === "lead";
}
