import type { CallbackOn, CheckRequest } from "./check-request.ts";
import type { Outcome } from "./failure.ts";
import type { OutputOf, StageName } from "./topology.ts";
import type { ValidationRequest } from "./validation.ts";

/** An accepted request. Times are in milliseconds since the epoch. */
export interface Submission<Request> {
  id: string;
  trace_id: string;
  input_hash: string;
  request: Request;
  /** Kept apart from the request, since its URL may be a bearer token. */
  callback?: { url: string; on: CallbackOn };
  warnings: string[];
  received_at: number;
  deadline_at: number;
}

export type Check = Submission<CheckRequest> & {
  /** Set when the sweeper decides in place of the workers. */
  is_overdue?: true;
  /** Set when a process of an earlier release worked on it. */
  is_mixed?: true;
};
export type Validation = Submission<ValidationRequest>;

/** What belongs to one run of one stage. */
export interface Run {
  /** Aborts at the stage's timeout or the deadline. */
  signal: AbortSignal;
  /** Counts one model request for this stage and check, and gives the count so far. A new job goes on from there. */
  countRequest(): Promise<number>;
}

export type Outcomes = { [S in StageName]?: Outcome<OutputOf<S>> };

export const isRecordId = (id: string): boolean => /^(?:chk|val)_[0-9a-f]{32}$/.test(id);

export const isValidationId = (id: string): boolean => id.startsWith("val_");
