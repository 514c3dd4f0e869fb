import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import jsTokens from "js-tokens";
import { hashOf } from "../basics/hash.ts";
import { PACKAGE_FILE } from "./files.ts";

/** The built files that judge a draft, by their paths under dist/. */
const JUDGING =
  /^(?:workers\/(?:context|rules|scorer|grounding|aggregator|router)|shared\/reading)\/.*\.js(?:on)?$|^shared\/(?:domain\/(?:issue|profile|missing-value)|basics\/(?:json|names|span))\.js$/;

/** Imports say where code lies, and a rule's `why` is its entry in the manual. The compiler writes each on one line. */
const NOT_JUDGING = /^import .*;$|^\s*why: .*,$/gm;

const meaningOf = (source: string): string =>
  Array.from(jsTokens(source.replace(NOT_JUDGING, "")))
    .filter(({ type }) => !/Comment|WhiteSpace|LineTerminator/.test(type))
    .map(({ value }) => value)
    .join(" ");

/** A hash of what the judging code in a package's folder does. Comments, layout and the names of files do not count. */
export function hashOfCode(folder = dirname(PACKAGE_FILE)): string {
  const files = readdirSync(join(folder, "dist"), { recursive: true, encoding: "utf8" }).filter((name) =>
    JUDGING.test(name.replaceAll("\\", "/")),
  );
  return hashOf(files.map((name) => hashOf(meaningOf(readFileSync(join(folder, "dist", name), "utf8")))).sort());
}
