import type { Labels, LogEntry } from "../log-entry.ts";
import type { Review } from "../review-outcome.ts";
import type { Stored } from "../stage-outputs.ts";
import type { Verdict } from "../verdict.ts";

export interface Note {
  labels: Labels;
  final_text?: string;
  /** Closes the item with this, if it is open. */
  review?: Review;
  /** From now on the draft is not safe to send. */
  withdraws?: boolean;
}

export interface Texts {
  verdict: Verdict;
  stored: Stored;
  final_text?: string;
}

/** The feedback log: for each check, a hash with its audit record and one field of JSON for each label. */
export interface AuditLog {
  read(id: string): Promise<LogEntry | undefined>;
  /** False when the check is not there, or not finished. */
  note(id: string, note: Note): Promise<boolean>;
  /** Marks an issue as a false alarm by its code, or takes the mark off with undefined. */
  markFalseAlarm(id: string, index: number, code: string | undefined): Promise<boolean>;
  /** The checks since a time, oldest first. */
  entries(since_ms: number): AsyncGenerator<LogEntry>;
  /** So many checks between two times, newest first, after the `skip` newest. Empty places are those that have expired. */
  latest(from_ms: number, to_ms: number, skip: number, count: number): Promise<(LogEntry | undefined)[]>;
  /** Undefined once their retention has ended. */
  texts(id: string): Promise<Texts | undefined>;
}
