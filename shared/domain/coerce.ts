import { isObject, type JsonObject, parseJson, valueAt } from "../basics/json.ts";
import { memoized } from "../basics/memoized.ts";

/**
 * How far a value may be from its schema and still be read.
 * - `certain`: only what has one reading, for a model's output: "0.9" for 0.9, "true" for true, an enum's letter case.
 * - `typed`: also what people and n8n send: blanks for absent fields, JSON in a string, yes and no, one item for a list.
 */
export type Tolerance = "certain" | "typed";

const BOOLEANS: Record<Tolerance, [yes: RegExp, no: RegExp]> = {
  certain: [/^true$/i, /^false$/i],
  typed: [/^(?:true|yes|on|1|да|истина)$/i, /^(?:false|no|off|0|нет|ложь)$/i],
};

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** The plain schemas that a schema offers, with local references followed. */
const choicesOf = (schema: unknown, root: JsonObject): JsonObject[] =>
  isObject(schema) ? choicesIn(schema, root) : [];

const choicesIn = memoized((schema: JsonObject, root: JsonObject): JsonObject[] => {
  if (typeof schema.$ref === "string") return choicesOf(valueAt(root, schema.$ref.split("/").slice(1)), root);
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches) && !schema.type) return branches.flatMap((branch) => choicesOf(branch, root));
  const options = Array.isArray(schema.enum) ? schema.enum : [];
  const types: unknown[] = schema.type ? [schema.type].flat() : options.map(typeOf);
  return [...new Set(types)].map((type) => ({ ...schema, type: type === "integer" ? "number" : type }));
});

/** The value as another type, or undefined when it has no such reading. */
function convert(value: unknown, type: unknown, tolerance: Tolerance): unknown {
  const text = typeof value === "object" || value === undefined ? "" : String(value).trim();
  if (type === "number" && /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(text)) return Number(text);
  if (type === "boolean") return [true, false][BOOLEANS[tolerance].findIndex((pattern) => pattern.test(text))];
  if (tolerance === "certain") return undefined;
  if (type === "number" && /^\d+,\d{1,2}$/.test(text)) return Number(text.replace(",", "."));
  // A longer number has already lost digits, and would pass for another id.
  if (type === "string" && text) return typeof value === "number" && Math.abs(value) >= 2 ** 53 ? undefined : text;
  const parsed = /^[[{]/.test(text) ? parseJson(text) : value;
  if (type === "object") return isObject(parsed) ? parsed : undefined;
  if (type === "array" && parsed !== undefined && parsed !== null) return Array.isArray(parsed) ? parsed : [parsed];
  return undefined;
}

/** Reads a value as its JSON Schema wants it, where that is possible. What does not fit is left for the validator. */
export function coerce(input: unknown, root: JsonObject, tolerance: Tolerance): unknown {
  const read = (value: unknown, schema: unknown): unknown => {
    const choices = choicesOf(schema, root);
    const mayBeObject = tolerance === "typed" && typeof value === "string" && /^\s*\{/.test(value);
    const parsed = mayBeObject && choices.some(({ type }) => type === "object") ? parseJson(value) : undefined;
    if (parsed) return read(parsed, schema);
    const fitting = choices.filter(({ type }) => type === typeOf(value));
    if (fitting.length === 1) return readInside(value, fitting[0] as JsonObject);
    for (const choice of fitting.length === 0 ? choices : []) {
      const converted = convert(value, choice.type, tolerance);
      if (converted !== undefined) return readInside(converted, choice);
    }
    return value;
  };

  const readInside = (value: unknown, schema: JsonObject): unknown => {
    if (typeof value === "string" && Array.isArray(schema.enum) && !schema.enum.includes(value)) {
      const alike = schema.enum.filter((option) => String(option).toLowerCase() === value.trim().toLowerCase());
      return alike.length === 1 ? alike[0] : value;
    }
    if (Array.isArray(value)) return value.map((item) => read(item, schema.items));
    if (!isObject(value) || !(schema.properties || choicesOf(schema.additionalProperties, root).length > 0))
      return value;
    const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
    const schemaOf = (key: string): unknown => valueAt(schema, ["properties", key]);
    const isBlank = ([key, field]: [string, unknown]): boolean =>
      field === undefined ||
      (tolerance === "typed" &&
        (field === null || (typeof field === "string" && !field.trim())) &&
        choicesOf(schemaOf(key), root).length > 0 &&
        !required.includes(key));
    return Object.fromEntries(
      Object.entries(value)
        .filter((entry) => !isBlank(entry))
        .map(([key, field]) => [key, read(field, schemaOf(key) ?? schema.additionalProperties)]),
    );
  };

  return read(input, root);
}
