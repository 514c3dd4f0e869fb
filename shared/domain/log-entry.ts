import type { Review } from "./review-outcome.ts";
import type { Decision, Route, Verdict } from "./verdict.ts";

/** What the gate made of a check. It is kept longer than the texts, so it holds none. */
export type AuditRecord = Verdict["audit"] &
  Verdict["risk"] & {
    check_id: string;
    at: string;
    seconds: number;
    decision: Decision;
    score: number;
    /** Absent in entries of stored format 1. */
    confidence?: number;
    route: Route["action"];
    issue_codes: string[];
    /** Both are absent in entries of stored format 1. */
    author?: string;
    tags?: string[];
    /** The valid certificate under which it was auto-sent. */
    certificate_id?: string;
  };

/** What people made of it. This holds no text either. */
export interface Labels {
  qa_decision?: Decision;
  /** Where qa_decision came from. */
  labelled_in?: "review" | "feedback";
  qa_score?: number;
  qa_issue_codes?: string[];
  review_outcome?: Review["outcome"];
  reviewer?: string;
  /** Between the draft and the final text, in UTF-16 units, and as a share of the longer. */
  edit_distance?: number;
  edit_share?: number;
  reopened?: boolean;
  csat?: number;
  /** Why it was drawn for a blind label: as a random auto-sent reply, or for a certificate. */
  sampled_for?: "audit" | "study";
  blind_good?: boolean;
  blind_by?: string;
  /** In milliseconds since the epoch. */
  blind_at?: number;
}

export interface LogEntry extends AuditRecord, Labels {
  /** The code of each issue that a reviewer marked as a false alarm, by the issue's index. */
  false_alarms: Record<number, string>;
}

/** The decisions that agree with a person's. A reviewer's button says less than a named decision: "reject" may mean any hold. */
export function acceptedDecisions({ qa_decision, labelled_in }: Labels): Decision[] {
  if (!qa_decision) return [];
  if (labelled_in !== "review") return [qa_decision];
  const meant: Partial<Record<Decision, Decision[]>> = {
    edit: ["edit", "review", "block"],
    block: ["review", "block"],
  };
  return meant[qa_decision] ?? [qa_decision];
}
