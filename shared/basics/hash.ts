import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** SHA-256 in hex of a value's JSON. The order of keys does not matter. */
export const hashOf = (value: unknown): string =>
  createHash("sha256")
    .update(stringify(value) ?? "")
    .digest("hex");
