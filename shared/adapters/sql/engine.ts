import type { Dialect, RawBuilder } from "kysely";
import type { History } from "../../domain/ports/history.ts";

/** A word to find. With `isStart`, any word that starts with it will do. */
export interface Term {
  word: string;
  isStart: boolean;
}

/** All that differs between PostgreSQL and the embedded SQLite. Every other query and migration serves both. */
export interface Engine {
  kind: History["kind"];
  dialect(): Dialect;
  /** Holds the history's one lock to the end of the transaction. Writers share it, and an erase or a migration has it alone. */
  lock(mode: "shared" | "alone"): RawBuilder<unknown>;
  /** The type of `texts.words`, and the statements that index it. */
  wordsType: string;
  wordsIndex: string[];
  /** True for a row of `texts` that has every term. */
  hasWords(terms: Term[]): RawBuilder<boolean>;
  /** Run before a report, in its transaction. */
  beforeReport?: string;
  /** Run after an erase, outside its transaction. */
  afterErase?: string;
}
