import { z } from "zod";
import { isDeeperThan, isObject, type JsonObject } from "../basics/json.ts";
import { messageOf, textOf } from "../messages/catalog.ts";
import { coerce } from "./coerce.ts";
import { InputError, type InputErrorCode } from "./input-error.ts";
import { LIMITS } from "./limits.ts";
import { isMissingValue } from "./missing-value.ts";

const STRINGIFIED_OBJECT = /^\s*(?:\[object Object\],?\s*)+$/;
const STRINGIFIED_CURE =
  'holds the text "[object Object]" in place of its data. In n8n, remove the spaces around the {{ }} expression, or wrap the value in JSON.stringify().';
const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/** Says what is wanted and never repeats the value, which may be a customer's text. */
function cureFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (typeof issue.input === "string" && STRINGIFIED_OBJECT.test(issue.input)) return STRINGIFIED_CURE;
  switch (issue.code) {
    case "invalid_type":
      return `${issue.input === undefined ? "is missing: give" : "must be"} ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}.`;
    case "unrecognized_keys": {
      const known =
        issue.inst instanceof z.ZodObject ? ` Known here: ${Object.keys(issue.inst.shape).join(", ")}.` : "";
      return `has no setting named ${issue.keys.join(", ")}.${known}`;
    }
    case "too_big":
      return `must ${issue.origin === "number" ? "be" : "have"} at most ${issue.maximum}${{ string: " characters", array: " items" }[issue.origin as string] ?? ""}.`;
    case "too_small":
      return issue.origin === "number"
        ? `must be ${issue.inclusive ? "at least" : "over"} ${issue.minimum}.`
        : "must not be empty.";
    default:
      return undefined;
  }
}

/** The limits on a request's size, by what they count. Any other maximum is a field's own. */
const SIZES: Record<string, number[]> = {
  string: [LIMITS.draft_characters, LIMITS.output_characters],
  array: [LIMITS.sources, LIMITS.attachments, LIMITS.tool_calls],
};

const isPastLimit = (issue: z.core.$ZodIssue): boolean =>
  issue.code === "too_big" && Boolean(SIZES[issue.origin]?.includes(Number(issue.maximum)));

/** Makes a reader that takes a value as people and n8n write it, and throws an InputError that names each bad field. */
export function inputReader<T extends z.ZodType>(
  schema: T,
  code: InputErrorCode,
): (input: unknown, place?: string, isLarge?: boolean) => z.output<T> {
  let jsonSchema: JsonObject | undefined;
  return (input, place = "", isLarge = false) => {
    jsonSchema ??= z.toJSONSchema(schema, { io: "input" });
    // To word every fault of a long list takes seconds, so a large input is read only as far as its first.
    const options = { error: cureFor, abortEarly: isLarge };
    const result = schema.safeParse(coerce(input, jsonSchema, "typed"), options);
    if (result.success) return result.data;
    const faults = result.error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${z.core.toDotPath(path) || "the top level"} ${message}`);
    const tooLarge = code === "invalid_request" && result.error.issues.some(isPastLimit);
    throw new InputError(tooLarge ? "too_large" : code, place + faults.join(" "));
  };
}

function refuseOversized(input: unknown): void {
  if (isDeeperThan(input, LIMITS.nesting))
    throw new InputError(
      "too_large",
      `The request is nested more than ${LIMITS.nesting} levels deep. Send only the fields that the reply rests on.`,
    );
}

function bytesOf(input: JsonObject): number {
  try {
    return Buffer.byteLength(JSON.stringify(input));
  } catch {
    throw new InputError(
      "invalid_request",
      "The request holds a value that JSON cannot, such as a BigInt. Give it as text.",
    );
  }
}

/** Were "undefined" taken for a name, every request that lacks one would belong to one ticket, or share one key. */
const NAMING_FIELDS = ["ticket_id", "idempotency_key", "request_id", "language"];

const isPlaceholder = (value: unknown): boolean => typeof value === "string" && isMissingValue(value);

/** Whether one of those fields, as it was sent, will have a value once the request is read. */
export const isNamed = (value: unknown): boolean =>
  (typeof value === "string" ? value.trim() : (value ?? "")) !== "" && !isPlaceholder(value);

export const unknownFieldWarning = (field: string): string => textOf(messageOf("warning.unknown_field", { field }));

export const unknownFieldIn = (warning: string): string | undefined =>
  /^Unknown field "(.*)" was ignored\.$/s.exec(warning)?.[1];

const MOST_WARNINGS = 200;
const LARGE_BYTES = 50_000;

/** Makes the reader for one kind of request. Unknown top-level fields are dropped and named in the warnings. */
export function requestReader<T extends z.ZodObject>(
  schema: T,
): (input: unknown) => { request: z.output<T>; warnings: string[] } {
  const read = inputReader(schema, "invalid_request");
  return (input) => {
    if (!isObject(input)) {
      const cure =
        typeof input === "string"
          ? "It arrived as a string: do not stringify it twice."
          : "Send one request at a time.";
      throw new InputError("invalid_request", `The request must be a JSON object. ${cure}`);
    }
    if ("headers" in input && "body" in input && !Object.keys(schema.shape).some((field) => field in input)) {
      throw new InputError(
        "invalid_request",
        "The request is a whole webhook item (headers, params, query, body). In n8n, send {{ $json.body }}.",
      );
    }
    refuseOversized(input);
    const bytes = bytesOf(input);
    if (bytes > LIMITS.request_bytes)
      throw new InputError("too_large", "The request is over 2 MB. Send fewer or shorter sources.");
    const stringified = Object.keys(schema.shape).find(
      (field) => typeof input[field] === "string" && STRINGIFIED_OBJECT.test(input[field]),
    );
    if (stringified) throw new InputError("invalid_request", `${stringified} ${STRINGIFIED_CURE}`);
    const unfilled = NAMING_FIELDS.filter((field) => field in schema.shape && isPlaceholder(input[field]));
    const given = { ...input, ...Object.fromEntries(unfilled.map((field) => [field, undefined])) };
    const request = read(given, "", bytes > LARGE_BYTES);
    refuseOversized(request);
    const unknown = Object.keys(input).filter((field) => !Object.hasOwn(schema.shape, field));
    return {
      request,
      warnings: [
        ...unknown.slice(0, MOST_WARNINGS).map(unknownFieldWarning),
        ...unfilled.map((field) => textOf(messageOf("warning.placeholder", { field }))),
      ],
    };
  };
}
