import type { FailureReason } from "../failure.ts";

/** It holds no customer's text. */
export interface Failure {
  at: string;
  /** The stage or the queue. */
  stage: string;
  /** The job's id: that of a check, a validation or a delivery, or a caller's own. */
  id: string;
  reason: FailureReason | "stalled" | "job_failed" | "refused";
  /** The machine that saw it. */
  host?: string;
  error?: Record<string, string>;
}

export type Progress = Record<string, { starts: number; outcome: "ok" | FailureReason | null }>;

/** A failed job is removed from its queue so that it can be added again. This log is what remains of it. */
export interface Failures {
  /** Never rejects. What fails while Redis is down is only in the process's log. */
  note(failure: Omit<Failure, "at" | "host">): void;
  /** The newest first. */
  list(): Promise<Failure[]>;
  /** How far each stage of a pending record has come. */
  progress(id: string): Promise<Progress>;
}
