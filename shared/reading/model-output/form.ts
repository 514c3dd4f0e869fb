import { isDeepStrictEqual } from "node:util";
import type { ErrorObject } from "ajv";
import { z } from "zod";
import type { JsonObject } from "../../basics/json.ts";
import { leavesOf } from "../../basics/json.ts";
import { coerce } from "../../domain/coerce.ts";
import { type Fault, pointerTo } from "../../domain/fault.ts";
import { compileSchema } from "./json-schema.ts";
import type { JsonReading } from "./read-json.ts";

/** The first layer of validation: types, enums, lengths and required fields. */
export interface Form {
  schema: JsonObject;
  /** The value with what is certain read as its type, and what is still wrong with it. */
  check(value: unknown): { value: unknown; faults: Fault[] };
}

const CODES: Record<string, string> = {
  required: "missing_field",
  type: "wrong_type",
  enum: "wrong_enum",
  const: "wrong_enum",
  additionalProperties: "unknown_field",
  format: "wrong_format",
  pattern: "wrong_format",
};
const MOST_FAULTS = 20;

function faultOf({ keyword, instancePath, params, message }: ErrorObject): Fault {
  const key = params.missingProperty ?? params.additionalProperty;
  const path = instancePath + (key === undefined ? "" : pointerTo([key]));
  const code =
    CODES[keyword] ?? (/^(?:min|max|exclusive|multipleOf)/.test(keyword) ? "out_of_range" : "schema_violation");
  const said =
    {
      required: "is missing",
      additionalProperties: "is not in the schema",
      enum: `must be one of: ${params.allowedValues?.join(", ")}`,
    }[keyword] ?? message;
  return { code, path, message: `${path || "The output"} ${said}.` };
}

/** JSON's readers round a whole number past 2^53, so its last digits are no longer the ones that the model wrote. */
function inexactIn(data: unknown): Fault | undefined {
  const leaf = leavesOf(data).find(
    ({ value }) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER,
  );
  const path = pointerTo(leaf?.path ?? []);
  return (
    leaf && {
      code: "inexact_number",
      path,
      message: `${path || "The output"} is too large a number to be read exactly. Send it as a string.`,
    }
  );
}

/** Throws when the schema is not a valid one. A zod schema's refinements run once its JSON Schema holds. */
export function formOf(given: JsonObject | z.ZodType): Form {
  const isZod = "_zod" in given;
  const { $schema: _, ...schema } = isZod
    ? (z.toJSONSchema(given as z.ZodType, { io: "input" }) as JsonObject)
    : (given as JsonObject);
  const errorsIn = compileSchema(schema);
  return {
    schema,
    check(input) {
      const value = coerce(input, schema, "certain");
      const inexact = inexactIn(input) ?? inexactIn(value);
      if (inexact) return { value, faults: [inexact] };
      const errors = errorsIn(value);
      if (errors.length > 0) {
        const faults = errors
          .filter(({ keyword }) => !["if", "anyOf"].includes(keyword))
          .slice(0, MOST_FAULTS)
          .map(faultOf);
        return {
          value,
          faults: faults.filter(
            (fault, i) => faults.findIndex(({ code, path }) => code === fault.code && path === fault.path) === i,
          ),
        };
      }
      const refined = isZod ? (given as z.ZodType).safeParse(value) : undefined;
      return {
        value,
        faults:
          refined?.error?.issues.map(({ path, message }) => ({
            code: "schema_violation",
            path: pointerTo(path),
            message,
          })) ?? [],
      };
    },
  };
}

export interface Formed {
  /** Undefined when nothing could be read. With faults, it is what could. */
  value: unknown;
  repaired: boolean;
  faults: Fault[];
}

export function checkForm(reading: JsonReading, form: Form): Formed {
  if (!reading.ok) return { value: undefined, repaired: false, faults: [reading.fault] };
  const { value, faults } = form.check(reading.value);
  return { value, faults, repaired: reading.repaired || !isDeepStrictEqual(value, reading.value) };
}

/** Text that was cut off, that says two things, that was rounded or that is too large has no right reading, so no model is asked for one. */
export const mayBeRepaired = (faults: readonly Fault[]): boolean =>
  faults.every(
    ({ code }) => !["truncated_output", "ambiguous_output", "output_too_large", "inexact_number"].includes(code),
  );
