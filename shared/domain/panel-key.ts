import { createHmac, randomBytes } from "node:crypto";
import { hashOf } from "../basics/hash.ts";
import { isObject } from "../basics/json.ts";

/** A key that sits in agents' browsers. It works for one profile, and reaches only the checks that it made. */
export interface PanelKey {
  profile: string;
  /** Tells its requests from those of any other key. */
  name: string;
  /** The request under the key's profile. An agent mends their own text, so the gate mends none. */
  requestOf(input: unknown): unknown;
  newCheckId(): string;
  made(id: string): boolean;
}

const RANDOM_BYTES = 10;

/** A check's id is random, and ends in the key's signature of that. So nothing has to record who made it. */
export function panelKey(key: string, profile: string): PanelKey {
  const signed = (start: string): string => start + createHmac("sha256", key).update(start).digest("hex").slice(0, 12);
  return {
    profile,
    name: hashOf(key),
    requestOf: (input) =>
      isObject(input) ? { ...input, profile: input.profile || profile, auto_revise: { max_attempts: 0 } } : input,
    newCheckId: () => signed(`chk_${randomBytes(RANDOM_BYTES).toString("hex")}`),
    made: (id) => id === signed(id.slice(0, "chk_".length + 2 * RANDOM_BYTES)),
  };
}
