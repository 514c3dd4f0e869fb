import type { Verdict } from "../../../shared/domain/verdict.ts";
import { isSameText } from "./helpdesk.ts";

/** Where a check stands now. `outdated` is one that no reviewer will decide any more. */
export type Standing = "passed" | "held" | "approved" | "question" | "escalated" | "rejected" | "outdated";

export function standingOf({ decision, review, safe_to_send }: Verdict): Standing {
  if (review?.outcome === "rejected" || review?.outcome === "escalated") return review.outcome;
  if (review && safe_to_send) return review.outcome === "asked_customer" ? "question" : "approved";
  if (decision === "send") return "passed";
  return review ? "outdated" : "held";
}

/** The text that a reviewer has let out, while that holds. */
export const approvedTextOf = (verdict: Verdict): string | undefined =>
  ["approved", "question"].includes(standingOf(verdict)) ? (verdict.approved_text ?? undefined) : undefined;

/** Whether `text` may go out on the strength of a verdict on `checkedText`. */
export function letsOut(verdict: Verdict, checkedText: string, text: string): boolean {
  const allowed = standingOf(verdict) === "passed" ? checkedText : approvedTextOf(verdict);
  return allowed !== undefined && isSameText(allowed, text);
}
