import type { CheckRecord, CheckResult, PendingCheck } from "../check-record.ts";
import type { Controls } from "../controls.ts";
import type { Outcome } from "../failure.ts";
import type { TicketRef } from "../policy.ts";
import type { FollowUp } from "../review-routing.ts";
import type { Stored } from "../stage-outputs.ts";
import type { Outcomes, Stamp, Stamps, Submission } from "../submission.ts";
import type { StageName } from "../topology.ts";
import type { Counts } from "./quality.ts";

export interface Claim {
  /** The submission's policy as it is stored. It is asked for only when Redis lacks it. */
  policy(): string;
  /** The caller's idempotency key. Without one, an identical request under the same policy is the same work. */
  key: string | undefined;
  ticket_id?: string;
  /** The profile's `ticket_space`, within which the ticket's id and the key are unique. */
  space?: string;
  profile?: string;
  /** The profiles of the caller's API key, when it is limited to some. */
  covers?: readonly string[];
  /** Names a panel's key, whose requests never repeat anyone else's. */
  owner?: string;
  /** Whether it takes the place of the ticket's earlier draft. */
  supersedes?: boolean;
  isBulk?: boolean;
}

export interface Begun<Request> {
  /** Of the submission, in characters. */
  size: number;
  submission: Submission<Request>;
  outcomes: Outcomes;
  stamps: Stamps;
  /** How often this stage has started, this time included. */
  starts: number;
  isBulk: boolean;
  /** These two are read only for the router and the sweeper. */
  controls: Controls;
  isTicketHeld: boolean;
}

export interface Finish {
  result: unknown;
  stored: Stored;
  /** Kept longer than the rest, so it holds no customer text. */
  audit: unknown;
  /** False lets go of the implicit key, so that the same request is worked on afresh. */
  keepsKey: boolean;
  followUp: FollowUp;
  /** For a check: what it adds to its week's figures, and whether it is drawn for a blind audit. */
  quality?: { week: string; profile: string; counts: Counts; is_audited: boolean };
}

export interface Due {
  id: string;
  isOverdue: boolean;
  isBulk: boolean;
  finishedStages: string[];
}

/** Every method rejects with StoreUnavailable when Redis does not answer, and a read with a Refusal for a later format. */
export interface Records {
  /** Gives the id of the record for this request: its own, or an earlier one's. Throws an InputError for one key with two bodies, and BacklogFull. */
  claim(submission: Submission<unknown>, claim: Claim): Promise<string>;
  /**
   * Stores the check of a mended text beside that of its original. It supersedes nothing, and is superseded along with the
   * original. False when it is there already, or the original no longer waits for it.
   */
  claimAttempt(attempt: Submission<unknown>, isBulk: boolean): Promise<boolean>;
  /** Notes a caller's job that will hold the result, so that it is erased with the record. False when that is gone. */
  noteJob(id: string, jobId: string): Promise<boolean>;
  /** Undefined when the work is finished or gone. */
  begin<Request>(id: string, stage: string): Promise<Begun<Request> | undefined>;
  /** The stored policy that a claim pinned, or undefined when it is gone. */
  policy(version: string): Promise<string | undefined>;
  /** Gives the stages that have an outcome now. `isFirst` says that this one stays, and the next stage has never started.
   * Undefined when the check is finished. */
  writeOutcome(
    id: string,
    stage: StageName,
    outcome: Outcome<unknown>,
    stamp: Stamp,
  ): Promise<{ isFirst: boolean; finished: string[] } | undefined>;
  countRequest(id: string, stage: string): Promise<number>;
  /** True for the one caller whose result was written. */
  finish(id: string, finish: Finish): Promise<boolean>;
  read(id: string): Promise<CheckResult | PendingCheck | undefined>;
  /** Undefined while it is pending too. */
  readRecord(id: string): Promise<CheckRecord | undefined>;
  takeDue(most: number): Promise<Due[]>;
}

export class BacklogFull extends Error {
  override readonly name = "BacklogFull";
}

/** Redis did not carry out a command: it is down, silent, out of memory or read-only. */
export class StoreUnavailable extends Error {
  override readonly name = "StoreUnavailable";
  readonly code: string | undefined;

  constructor(cause: Error) {
    super("Redis is unavailable", { cause });
    this.code = /^[A-Z]{3,}\b/.exec(cause.message)?.[0];
  }
}

export interface Waiter {
  /** Reads a record as soon as it has a result, or as it is when the time is up. One that is new is waited for at once. */
  read(id: string, wait_ms: number, isNew?: boolean): Promise<CheckResult | PendingCheck | undefined>;
  /** Ends every wait, now and from now on. */
  release(): void;
}

export interface Tickets {
  /** The checks and validations of the ticket, in any letter case, the newest draft last. Some may be past their retention. */
  idsOf(ticket: TicketRef): Promise<string[]>;
  /** Deletes all that is stored for the ticket, pending work too. Gives the number of checks and validations. */
  erase(ticket: TicketRef): Promise<number>;
  /** Carries out in the history an erase that another process could only note. True when there may be more. */
  eraseNoted(): Promise<boolean>;
}
