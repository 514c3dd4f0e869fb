import type { Config } from "../config/config.ts";
import type { CallbackOn, CheckRequest } from "../contracts/check-request.ts";
import type { Outcome } from "../contracts/failure.ts";
import type { ValidationRequest } from "../contracts/validation.ts";
import type { NeedsOf, OutputOf, StageName } from "../topology.ts";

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

export type StageInput<S extends StageName> = { check: Check } & { [N in NeedsOf<S>]: Outcome<OutputOf<N>> };

/** A stage is a function of its inputs and its ports. It knows nothing of Redis. */
export type Stage<S extends StageName, Ports = unknown> = (
  input: StageInput<S>,
  ports: Ports & Run & { config: Config },
) => Promise<OutputOf<S>> | OutputOf<S>;

/** The stages with their ports wired in. */
export type Stages = { [S in StageName]: (input: StageInput<S>, run: Run) => Promise<OutputOf<S>> | OutputOf<S> };
