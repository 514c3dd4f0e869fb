import type { Stored } from "../stage-outputs.ts";
import type { Decision, Verdict } from "../verdict.ts";
import type { Counts } from "./quality.ts";

/** A lead's run of the gate on an uploaded sheet. It is no traffic: nothing of it is sent, reviewed or counted. */
export interface Trial {
  id: string;
  /** Of the file. */
  name: string;
  by: string;
  at: number;
  state: "uploaded" | "running" | "done" | "failed";
  profile: string;
  policy_version?: string;
  total: number;
  /** What its rows add up to so far. `rows` is their number, and `errors` that of those which could not be read. */
  counts: Counts;
  /** When the process that runs it last wrote. */
  beat_at: number;
  fault?: string;
}

/** What a list shows of a row. */
export interface TrialLine {
  place: string;
  name: string;
  excerpt: string;
  error?: string;
  decision?: Decision;
  score?: number;
  codes: string[];
  /** The decision in the run that this one repeats. */
  before?: Decision;
}

export interface TrialRow {
  line: TrialLine;
  /** Absent for a row that could not be read. `accepts` is empty when the sheet has no label. */
  checked?: { verdict: Verdict; stored: Stored; accepts: Decision[] };
}

/** Trials are kept for a day, the latest few. An upload holds what the file did, so it goes after an hour. */
export interface Trials {
  /** Newest first. */
  list(): Promise<Trial[]>;
  get(id: string): Promise<Trial | undefined>;
  create(trial: Trial, upload?: string): Promise<void>;
  upload(id: string): Promise<string | undefined>;
  /** Adds rows, and drops the upload once the trial is done. False when it has been deleted. */
  update(trial: Trial, rows?: TrialRow[]): Promise<boolean>;
  /** Forgets the rows of an earlier run. False when it is running now. */
  begin(trial: Trial, stale_before: number): Promise<boolean>;
  lines(id: string): Promise<TrialLine[]>;
  rows(id: string, from: number, count: number): Promise<TrialRow[]>;
  remove(id: string): Promise<void>;
}
