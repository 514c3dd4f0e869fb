import type { ChangeNote, Edits, PolicyVersion } from "../policy-edits.ts";

/** So many versions can be restored. */
export const VERSIONS_KEPT = 50;

/** What leads have changed of the policy, and the log of their changes. */
export interface Policies {
  /** Changes with every version, and is cheap to read. Null while there is none. */
  head(): Promise<string | null>;
  /** The latest without a number. Undefined for one that is no longer kept. */
  version(number?: number): Promise<PolicyVersion | undefined>;
  /**
   * Makes the next version and logs it, with the articles of any new uploads by their hashes. False when `after` is no
   * longer the latest.
   */
  save(after: number, edits: Edits, change: ChangeNote, articles?: Record<string, string>): Promise<boolean>;
  /** An upload's articles, as JSON. Rejects when they are gone. */
  articles(hash: string): Promise<string>;
  note(change: ChangeNote): Promise<void>;
  /** Newest first. */
  changes(most: number): Promise<ChangeNote[]>;
}
