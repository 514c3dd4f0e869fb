import type { Grouping, HistoryFilter, HistoryPage, HistoryQuery } from "../history.ts";
import type { LogEntry } from "../log-entry.ts";
import { Refusal } from "../refusal.ts";
import type { Masked } from "../text.ts";
import type { Counts } from "./quality.ts";

export type Fields = Record<string, string>;

/** A finished record and its audit record, field for field as Redis held them. Times are in milliseconds since the epoch. */
export interface RecordCopy {
  id: string;
  /** When it was copied, in microseconds by Redis's clock. No two copies share one, and a later one replaces an earlier. */
  version: number;
  /** The key of its ticket. */
  ticket: string | undefined;
  audit: Fields;
  kept_until: number;
  /** Undefined once the texts have expired. */
  record: Fields | undefined;
  texts_until: number;
}

/** What a check is found by. It is made from the texts, and all but `text` outlasts them. */
export interface CheckIndex {
  author: string | undefined;
  tags: string[];
  ticket_id: string | undefined;
  contradicted_sources: string[];
  is_unsourced: boolean;
  question: Masked;
  reply: Masked;
  text: Masked;
}

/** A copy as the history takes it. A validation has no `entry`. */
export interface HistoryRow extends RecordCopy {
  entry: LogEntry | undefined;
  index: CheckIndex | undefined;
}

/** Takes away every copy of the ticket that was made before `version`, whenever it arrives. */
export interface Erasure {
  ticket: string;
  version: number;
}

/** The sums of one group of checks, or of one of its weeks. */
export interface Group {
  key: string | null;
  week?: string;
  counts: Counts;
}

/** What people ask of the history. Each method throws a Refusal that says why, when there is none to ask. */
export interface HistoryReader {
  /** Newest first. */
  search(query: HistoryQuery): Promise<HistoryPage>;
  /** The largest groups first. Days and weeks are the latest, in their order. */
  groups(by: Grouping | "contradicts", filter: HistoryFilter, limit: number): Promise<Group[]>;
  /** The same sums for each week of these groups. */
  weeks(by: Grouping, keys: string[], filter: HistoryFilter): Promise<Group[]>;
}

/** The history in SQL. Every method rejects with HistoryUnavailable when the database does not answer. */
export interface History extends HistoryReader {
  /** Other machines can read PostgreSQL, and not the embedded file. */
  kind: "postgres" | "embedded";
  /** Made with the tables, so that one database is never taken for another. */
  identity(): Promise<string>;
  write(rows: HistoryRow[]): Promise<void>;
  /** Changes nothing, and rejects unless the database takes writes. */
  requireWritable(): Promise<void>;
  copyOf(id: string): Promise<RecordCopy | undefined>;
  /** The audit records of the checks since a time, oldest first, in parts. */
  audits(since_ms: number): AsyncGenerator<Pick<RecordCopy, "id" | "audit">[]>;
  latestAudits(from_ms: number, to_ms: number, skip: number, count: number): Promise<Fields[]>;
  /** The ids of the latest records that have one of these ticket keys, or one of them but for letter case. Oldest first. */
  idsOf(tickets: string[]): Promise<string[]>;
  /** `forget` is given each part of the copies before it goes. */
  erase(erasures: Erasure[], forget: (copies: RecordCopy[]) => Promise<void>): Promise<void>;
  /** Deletes a part of what is past its retention. True when there may be more. */
  expire(now: number): Promise<boolean>;
  close(): Promise<void>;
}

export class HistoryUnavailable extends Refusal {
  /** The driver's code for what went wrong, such as ECONNREFUSED or 28P01. */
  readonly cause_code: string | undefined;

  constructor(cause_code: string | undefined) {
    super(503, "history_unavailable", "The history's database is not answering. Checks go on. Ask again in a moment.");
    this.cause_code = cause_code;
  }
}

export const noHistory = (): Refusal =>
  new Refusal(
    501,
    "no_history",
    "This needs the history. Set DATABASE_URL to a PostgreSQL database and run the archiver role, or use `draftgate up`, which keeps one of its own.",
  );

export const otherHistory = ({ kind, host }: Binding): Refusal =>
  new Refusal(
    409,
    "other_history",
    `This Redis is bound to another history: ${kind === "postgres" ? "a PostgreSQL database. Set DATABASE_URL to that one" : `the embedded one of a process on ${host}. Use that process or its DRAFTGATE_DATA`}, or run \`draftgate history bind\` with this process's settings to change over.`,
  );

/** The one history that a Redis's records go to. */
export interface Binding {
  id: string;
  kind: History["kind"];
  host: string;
}
