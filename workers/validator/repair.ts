import { type JsonObject, leavesOf, mapStrings, parseJson } from "../../shared/basics/json.ts";
import type { Fault } from "../../shared/domain/fault.ts";
import type { Masked } from "../../shared/domain/text.ts";
import { mayBeRepaired } from "../../shared/reading/model-output/form.ts";
import { type JsonReading, readJson, withoutThinking } from "../../shared/reading/model-output/read-json.ts";
import { findInData } from "../../shared/reading/sensitive/find.ts";
import type { Masker } from "../../shared/reading/sensitive/mask.ts";
import { maskerOf } from "../../shared/reading/sensitive/mask.ts";

/**
 * A repair keeps every value, so it can cure only broken syntax, or fields that are misspelled or in the wrong place.
 * A wrong enum or a missing field would take a value that the output never gave.
 */
export function isWorthRepairing(text: string, faults: readonly Fault[]): boolean {
  const codes = faults.map(({ code }) => code);
  const isMisplaced = codes.includes("unknown_field") && codes.includes("missing_field");
  return (
    mayBeRepaired(faults) &&
    ((codes[0] === "invalid_json" && /\w["']?\s*:/.test(text) && text.includes("{")) || isMisplaced)
  );
}

const keyOf = (key: string): string => key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Takes out what differs between a value as broken JSON writes it and as it is meant: quotes, escapes and spacing. */
const bare = (text: string): string =>
  text
    .replace(/\\u([0-9a-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nrt]|[\s\\"'“”]+/g, "")
    .replace(/^(?:True|False)$/, (word) => word.toLowerCase())
    .replace(/^None$/, "null");

const KEY = /(?<=[{,\n"”\de\]}]\s{0,40})["'“]?([\p{L}_][\p{L}\p{N}_-]{0,60})["'”]?\s*:(?!\/\/)/gu;

/** What a text says, read with no trust in its syntax: each key that has a plain value, with that value. */
function statedIn(text: string, isKey: (key: string) => boolean): string[] {
  const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1 || undefined);
  const keys = [...json.matchAll(KEY)].filter(
    ([whole, key = ""]) =>
      /^["'“]/.test(whole) || isKey(keyOf(key)) || /[{,]\s*$/.test(json.slice(0, json.indexOf(whole))),
  );
  return keys.flatMap((match, i) => {
    const written = json.slice(match.index + match[0].length, keys[i + 1]?.index);
    const value = written.replace(/^[\s[{]+/, "").replace(/[\s,[\]{}]+$/, "");
    const asNumber = parseJson(value);
    return value ? [`${keyOf(match[1] ?? "")}:${typeof asNumber === "number" ? asNumber : bare(value)}`] : [];
  });
}

/** True when both say the same things under the same keys, so that nothing was changed, added or dropped. */
function isFaithful(original: string, repaired: unknown): boolean {
  const keys = new Set(leavesOf(repaired).flatMap(({ path }) => path.map(keyOf)));
  const [before, after] = [original, JSON.stringify(repaired)].map((text) =>
    statedIn(text, (key) => keys.has(key))
      .sort()
      .join("\n"),
  );
  return before === after;
}

const maskerFor = (output: string): Masker => maskerOf(findInData([output, parseJson(output)]));

export function repairRequestOf(text: string, faults: readonly Fault[], schema: JsonObject): Masked {
  const output = withoutThinking(text) ?? text;
  return maskerFor(output).json({ faults: faults.map(({ message }) => message), schema, output });
}

/** The model's repair of a text. Undefined when it is not valid, or changes what the text said. */
export function readRepair(text: string, repair: string): JsonReading | undefined {
  const output = withoutThinking(text) ?? text;
  const reading = readJson(repair);
  if (!reading.ok) return undefined;
  const value = mapStrings(reading.value, maskerFor(output).restore);
  return isFaithful(output, value) ? { ...reading, value } : undefined;
}
