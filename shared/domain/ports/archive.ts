import type { LogEntry } from "../log-entry.ts";
import type { Texts } from "./audit-log.ts";
import type { Binding, RecordCopy } from "./history.ts";

/** A changed record. */
export interface Taken {
  copy: RecordCopy;
  /** A check's parts, and none for a validation. Throws for a record that is damaged or of a later format. */
  read(): { entry?: LogEntry; texts?: Texts };
}

export interface ArchiveState {
  binding: Binding | undefined;
  /** How many records have changes that the history lacks, and how long the oldest has waited. */
  waiting: number;
  lag_ms: number;
  /** True until all that Redis held before the binding has been noted. */
  isCarryingOver: boolean;
}

/** Redis's side of the history. While a Redis is bound, every script that changes a finished record notes its id. */
export interface Archive {
  state(): Promise<ArchiveState>;
  /** Binds a Redis that has no history yet, and gives the binding that holds. */
  bind(binding: Binding): Promise<Binding>;
  /** Replaces any binding, or ends it with undefined. */
  rebind(binding: Binding | undefined): Promise<void>;
  /** Notes a part of what Redis held before the binding. True when there is more. */
  carryOver(): Promise<boolean>;
  restartCarryOver(): Promise<void>;
  /** Notes every open item twice a day, since a copy has an expiry and an open item has none. */
  renewOpenItems(): Promise<void>;
  /** Copies of noted records, which no other replica gets for a while. */
  take(binding: Binding, most: number): Promise<Taken[]>;
  /** Takes the notes off, but for records that have changed again. In PostgreSQL's case they may leave Redis later. */
  settle(binding: Binding, copies: RecordCopy[]): Promise<void>;
  /** Deletes a part of the closed records that have been in the history for `after_ms`. True when there may be more. */
  evict(binding: Binding, after_ms: number): Promise<boolean>;
  /** Sends a week's digest to these destinations, unless that has been done. */
  announceDigest(monday: string, deliveries: string[]): Promise<void>;
}
