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
  /** The policy by which every stage judges it. Format 1 pinned none. */
  policy_version?: string;
  /** For a text that the gate mended: the check of the original draft. */
  revises?: string;
  received_at: number;
  deadline_at: number;
}

/** What made a stage's outcome: hashes of the judging code, and of the deployment's settings that the stage uses. */
export interface Stamp {
  code: string;
  setup: string;
}
/** The stamp of an outcome that no release can vouch for. */
export const UNKNOWN_MAKER: Stamp = { code: "", setup: "" };
export type Stamps = Partial<Record<StageName, Stamp>>;

export type Check = Submission<CheckRequest> & {
  /** Set for a stage that starts after the deadline. */
  is_overdue?: true;
  /** Set when two releases worked on it, or its pinned policy could not be read. */
  is_mixed?: true;
  /** Set for the preview of a draft that is still being written. */
  is_partial?: true;
  /** Of the stages that ran in other processes. */
  stamps?: Stamps;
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

export const isCheckId = (id: string): boolean => isRecordId(id) && !isValidationId(id);

export const isValidationId = (id: string): boolean => id.startsWith("val_");

/** A week's digest stands in the outbox under such an id, which may hold no dash. */
export const digestId = (monday: string): string => `digest_${monday.replaceAll("-", "_")}`;

export const mondayOfDigest = (id: string): string => id.slice("digest_".length).replaceAll("_", "-");
