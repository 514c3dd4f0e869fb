import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { stringify } from "safe-stable-stringify";
import { isDeeperThan, type JsonObject } from "../../basics/json.ts";
import { once } from "../../basics/once.ts";
import { linearPattern } from "./linear-pattern.ts";

/** A number as it is written in decimal: 19.99 is 1999 and -2. */
function decimalOf(number: number): [digits: bigint, exponent: number] {
  const [mantissa = "", exponent] = number.toExponential().split("e");
  return [BigInt(mantissa.replace(".", "")), Number(exponent) - (mantissa.split(".")[1]?.length ?? 0)];
}

/** In decimal, since in binary 19.99 is no multiple of 0.01. */
function isMultiple(step: number, value: number): boolean {
  const [[a, aExponent], [b, bExponent]] = [decimalOf(value), decimalOf(step)];
  const scaled = (digits: bigint, exponent: number): bigint =>
    digits * 10n ** BigInt(exponent - Math.min(aExponent, bExponent));
  return scaled(a, aExponent) % scaled(b, bExponent) === 0n;
}

/** Ajv's own test compares every item with every other. */
const isUnique = (isWanted: boolean, items: unknown[]): boolean =>
  !isWanted || new Set(items.map((item) => stringify(item))).size === items.length;

function newAjv(allErrors: boolean): Ajv2020 {
  const ajv = new Ajv2020({
    allErrors,
    ownProperties: true,
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    code: { regExp: Object.assign((pattern: string, flags: string) => linearPattern(pattern, flags), { code: "" }) },
  });
  formats.default(ajv);
  return ajv
    .addKeyword("$anchor")
    .removeKeyword("multipleOf")
    .addKeyword({
      keyword: "multipleOf",
      type: "number",
      validate: isMultiple,
      errors: false,
      error: { message: ({ schema }) => `must be multiple of ${schema}` },
    })
    .removeKeyword("uniqueItems")
    .addKeyword({
      keyword: "uniqueItems",
      type: "array",
      validate: isUnique,
      errors: false,
      error: { message: "must NOT have duplicate items" },
    }) as Ajv2020;
}

const findsAll = once(() => newAjv(true));
const findsFirst = once(() => newAjv(false));

/** Each schema stands alone, so that two versions of a contract may have the same `$id`. */
function compileAlone(ajv: Ajv2020, schema: JsonObject): ValidateFunction {
  try {
    return ajv.compile(schema);
  } finally {
    ajv.removeSchema();
  }
}

/** To find every error, Ajv goes down each branch of a recursive schema, which takes exponential time in the depth. */
const DEEPEST_FOR_ALL_ERRORS = 6;

/** Makes the function that gives a value's errors. Throws when the schema is not a valid one. */
export function compileSchema(given: JsonObject): (value: unknown) => ErrorObject[] {
  // Under Ajv's own `$async`, the answer would be a promise, which counts as true.
  const { $async: _, ...schema } = given;
  const all = compileAlone(findsAll(), schema);
  const first = /"\$(?:ref|dynamicRef)"/.test(JSON.stringify(schema)) ? compileAlone(findsFirst(), schema) : all;
  return (value) => {
    const validate = isDeeperThan(value, DEEPEST_FOR_ALL_ERRORS) ? first : all;
    return validate(value) ? [] : (validate.errors ?? []);
  };
}
