import { isDeepStrictEqual } from "node:util";
import { getNodePath, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { parseJson } from "../../basics/json.ts";
import { type Fault, pointerTo } from "../../domain/fault.ts";
import { LIMITS } from "../../domain/limits.ts";

export type JsonReading = { ok: true; value: unknown; repaired: boolean } | { ok: false; fault: Fault };

const refuse = (code: string, message: string, path = ""): JsonReading => ({
  ok: false,
  fault: { code, path, message },
});
const truncated = (): JsonReading =>
  refuse("truncated_output", "The output stops before its end. Raise the model's token limit.");
const invalid = (): JsonReading =>
  refuse("invalid_json", "The output is not JSON, and has no certain reading as JSON.");
const tooDeep = (): JsonReading =>
  refuse("output_too_large", `The output is nested more than ${LIMITS.nesting} levels deep.`);

function conflictIn(node: Node): Node | undefined {
  const seen = new Map<unknown, Node | undefined>();
  for (const child of node.children ?? []) {
    const [key, value] = child.type === "property" ? (child.children ?? []) : [];
    if (
      key &&
      value &&
      seen.has(key.value) &&
      !isDeepStrictEqual(getNodeValue(seen.get(key.value) as Node), getNodeValue(value))
    )
      return value;
    if (key) seen.set(key.value, value);
    const inner = conflictIn(child);
    if (inner) return inner;
  }
  return undefined;
}

/** Undefined when the text is not strict JSON. */
function readStrict(text: string, repaired: boolean): JsonReading | undefined {
  const value = parseJson(text);
  if (value === undefined) return undefined;
  // The text is measured and not the value, which lacks what a duplicate key overwrote.
  const { depth, keys } = shapeOf(text);
  if (depth > LIMITS.nesting) return tooDeep();
  const conflict = keys === keysIn(value) ? undefined : conflictIn(parseTree(text) as Node);
  return conflict
    ? refuse("ambiguous_output", "A key appears twice with different values.", pointerTo(getNodePath(conflict)))
    : { ok: true, value, repaired };
}

function shapeOf(json: string): { depth: number; keys: number } {
  let [depth, deepest, keys] = [0, 0, 0];
  for (const mark of json.match(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:]/g) ?? []) {
    if (mark === ":") keys++;
    else if (mark === "[" || mark === "{") deepest = Math.max(deepest, ++depth);
    else if (mark.length === 1) depth--;
  }
  return { depth: deepest, keys };
}

function keysIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Object.values(value);
  return children.reduce((sum, child) => sum + keysIn(child), Array.isArray(value) ? 0 : children.length);
}

const TOKEN = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|\w+|[^"']/y;
const PYTHON: Record<string, string> = { True: "true", False: "false", None: "null" };

/** Rewrites the bracketed value at `start` as strict JSON. Undefined when the text ends inside it. */
function rewrite(text: string, start: number): { json: string; end: number } | undefined {
  let json = "";
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token.startsWith('"')) json += token.replace(/[\n\r\t]/g, (control) => JSON.stringify(control).slice(1, -1));
    else if (token.startsWith("'"))
      json += `"${token.slice(1, -1).replace(/\\[\s\S]|"/g, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part))}"`;
    else if (token !== "," || !isTrailing(text, match.index))
      json += Object.hasOwn(PYTHON, token) ? PYTHON[token] : token;
    if (token === "{" || token === "[") depth++;
    if ((token === "}" || token === "]") && --depth === 0) return { json, end: TOKEN.lastIndex };
  }
  return undefined;
}

const isTrailing = (text: string, comma: number): boolean =>
  /^\s*[\]}]/.test(text.slice(comma + 1, comma + 200)) &&
  !/[,[{]\s*$/.test(text.slice(Math.max(0, comma - 200), comma));

/** Where a value starts in prose. "{summary}" and "[1]" inside a sentence are words. */
const VALUE_START =
  /\{(?=\s*(?:["'“}/]|[\w$]+["']?\s*:|$))|\[(?=\s*[{["'])|(?<=^\s{0,200}|```\w{0,10}\s{1,200})\[(?![\p{L} ]+\])/gu;
/** Beside a value, these show that it is a piece of a larger, broken one. */
const LOOSE_PIECE = /["']\s*:\s*(?:["'\d[{-]|true|false|null|$)|^\s*(?:[\]}]|\[[^\]]*,|[,:]\s*(?:$|["'\d[{]))/i;

function readAmidProse(text: string): JsonReading {
  const values: unknown[] = [];
  const prose: string[] = [];
  let reached = 0;
  for (;;) {
    VALUE_START.lastIndex = reached;
    const start = VALUE_START.exec(text)?.index;
    prose.push(text.slice(reached, start));
    if (start === undefined) break;
    const piece = rewrite(text, start);
    // A value that never closes, in a text that does, has a stray quote or a lost bracket.
    if (!piece)
      return /^\{[\s\S]*["\]e\d]\s*\}\s*(?:```\s*)?$/.test(text.slice(start)) && bracketsBalance(text.slice(start))
        ? invalid()
        : truncated();
    const reading = readStrict(piece.json, true) ?? invalid();
    if (!reading.ok) return reading;
    values.push(reading.value);
    reached = piece.end;
  }
  if (values.length === 0) return /^\s*```\w*\s*$/.test(text) ? truncated() : invalid();
  if (values.some((value) => !isDeepStrictEqual(value, values[0])))
    return refuse("ambiguous_output", "The output holds two different JSON values.");
  if (
    prose.some((part) => LOOSE_PIECE.test(part)) ||
    prose.slice(1, -1).some((part) => /^[\s,]*$/.test(part) && Array.isArray(values[0]))
  )
    return invalid();
  return prose.join(" ").split("```").length % 2 === 0 && prose[0]?.includes("```")
    ? truncated()
    : { ok: true, value: values[0], repaired: true };
}

const bracketsBalance = (text: string): boolean => text.split(/[[{]/).length === text.split(/[\]}]/).length;

/** Drops one leading block of reasoning. Some servers leave out its opening tag. Undefined when it never closes. */
export function withoutThinking(text: string): string | undefined {
  const close = /<\/think(?:ing)?>/i.exec(text);
  if (/^\s*<think(?:ing)?>/i.test(text)) return close ? text.slice(close.index + close[0].length) : undefined;
  const line = text.slice(text.lastIndexOf("\n", close?.index) + 1, close?.index);
  const isInString = /^[^"]*["']\s*:|[{,]\s*"/.test(line) && (line.match(/(?<!\\)"/g)?.length ?? 0) % 2 === 1;
  return close && !isInString ? text.slice(close.index + close[0].length) : text;
}

/**
 * Reads a model's text as JSON where the reading is certain: prose or a fence around it, a think block, double
 * encoding, a trailing comma, single quotes, a line break in a string, Python's literals. What is cut off or says two things is refused.
 */
export function readJson(text: string, unwrapped = 0): JsonReading {
  const strict = readStrict(text, unwrapped > 0);
  if (
    strict?.ok &&
    typeof strict.value === "string" &&
    /^\s*(?:\{|\[\s*\{|```|<think)/.test(strict.value) &&
    unwrapped < 2
  )
    return readJson(strict.value, unwrapped + 1);
  if (strict) return strict;
  const answer = withoutThinking(text);
  if (answer === undefined || (/^\s*"\s*\{/.test(answer) && !/"\s*$/.test(answer))) return truncated();
  return answer !== text && parseJson(answer) !== undefined ? readJson(answer, unwrapped + 1) : readAmidProse(answer);
}
