import type { Controls } from "./controls.ts";
import type { ReviewItem } from "./review.ts";
import type { Review } from "./review-outcome.ts";
import type { Stored } from "./stage-outputs.ts";
import type { Submission } from "./submission.ts";
import type { ValidationResult } from "./validation.ts";
import type { Verdict } from "./verdict.ts";

export type Result = Verdict | ValidationResult;

export const isVerdict = (result: Result): result is Verdict => "check_id" in result;

export const profileOf = (result: Result): string => (isVerdict(result) ? result.audit.profile : "default");

/** All that is kept of a finished check or validation: its result as it was written, and all that has happened since. */
export interface CheckRecord {
  result: Result;
  /** Present while it waits for a person. */
  item: ReviewItem | undefined;
  review: Review | undefined;
  approved_text: string | undefined;
  isSuperseded: boolean;
  /** Another draft of its ticket has an open escalation. */
  isTicketHeld: boolean;
  /** Feedback said that it should not be sent. */
  isWithdrawn: boolean;
  controls: Controls;
  /** The check that the verdict names in `revised`, while it is kept. */
  mended?: CheckResult;
  stored: Stored;
  callback_url: string | undefined;
  /** The deliveries that its item's closing starts. */
  onClose: string[];
}

/** The part of a record that is needed to answer a caller. It leaves out the request, which may be large. */
export type CheckResult = Omit<CheckRecord, "stored" | "callback_url" | "onClose">;

/** A check or a validation that has no result yet. */
export interface PendingCheck {
  submission: Submission<{ profile?: string; ticket_id?: string }>;
}
