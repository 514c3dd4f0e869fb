import { RE2JS } from "re2js";

const SPACE = String.raw`\t-\r\p{Z}\x{feff}`;
/** Where RE2 reads a mark otherwise than JavaScript does. */
const OUTSIDE_A_CLASS: Record<string, string> = {
  "\\s": `[${SPACE}]`,
  "\\S": `[^${SPACE}]`,
  ".": String.raw`[^\n\r\x{2028}\x{2029}]`,
};
const PARTS = /\\.|\[(?:\\.|[^\]\\])*\]|\./gs;
/** Lookaround, backreferences, and the classes that the two read differently. */
const ONLY_NATIVE = /\(\?<?[=!]|\\[1-9k]|\[\^?\]|\[(?:\\.|[^\]\\])*(?:\\[Sb]|\[)/;

const inRe2 = (pattern: string): string =>
  RE2JS.translateRegExp(pattern).replace(
    PARTS,
    (part) => OUTSIDE_A_CLASS[part] ?? part.replace(/\\./g, (escaped) => (escaped === "\\s" ? SPACE : escaped)),
  );

/**
 * A JSON Schema pattern, run in linear time where RE2 can mean the same. Only a pattern that repeats a group can take
 * exponential time, so any other runs natively, which is faster.
 */
export function linearPattern(pattern: string, flags: string): Pick<RegExp, "test"> {
  const native = new RegExp(pattern, flags);
  if (!/\)[*+{]/.test(pattern) || ONLY_NATIVE.test(pattern)) return native;
  try {
    const compiled = RE2JS.compile(inRe2(pattern));
    // Ajv tells patterns apart by their text.
    return { test: (text) => compiled.test(text), toString: () => String(native) } as Pick<RegExp, "test">;
  } catch {
    return native;
  }
}
