// A part of the public surface is a flat table: each field's path, with what a program may rely on there.
//
//   given     a caller writes it. Otherwise a caller reads it.
//   required  it must be written, or it is always there to read
//   types     the kinds of value that it can hold
//   values    the closed list of its texts
//   least, most, default
import { isDeepStrictEqual } from "node:util";

const resolved = (schema, root) =>
  schema.$ref
    ? schema.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], root)
    : schema;

/** The forms that a JSON Schema allows, with its unions spread out. */
function formsOf(written, root) {
  const schema = resolved(written, root);
  const union = schema.anyOf ?? schema.oneOf;
  return union ? union.flatMap((form) => formsOf(form, root)) : [schema];
}

const distinct = (values) => [...new Set(values)].sort();

/** The widest of the forms' limits. A form without one has no limit. */
function widest(pick, forms, names) {
  const limits = forms.filter(({ type }) => type !== "null").map((form) => form[names.find((name) => name in form)]);
  return limits.length > 0 && !limits.includes(undefined) ? pick(...limits) : undefined;
}

/** The fields of a JSON Schema, as [path, promise] pairs. `root` is the document that its references point into. */
export function fieldsOf(path, schema, { root = schema, given, required }) {
  const forms = formsOf(schema, root);
  const texts = forms.filter(({ type }) => [type].flat().includes("string"));
  const isClosed = texts.length > 0 && texts.every((form) => form.enum || "const" in form);
  const promise = {
    given,
    required: required || undefined,
    types: forms.every(({ type }) => type) ? distinct(forms.flatMap(({ type }) => type)) : undefined,
    values: isClosed ? distinct(texts.flatMap((form) => form.enum ?? form.const)) : undefined,
    ...(given && {
      least: widest(Math.min, forms, ["minimum", "exclusiveMinimum", "minLength", "minItems"]),
      most: widest(Math.max, forms, ["maximum", "exclusiveMaximum", "maxLength", "maxItems"]),
      default: schema.default,
    }),
  };
  const under = (step, schemas, isRequired) =>
    schemas.length === 0
      ? []
      : fieldsOf(path + step, schemas.length > 1 ? { anyOf: schemas } : schemas[0], {
          root,
          given,
          required: isRequired,
        });
  const present = (pick) => forms.map(pick).filter((each) => typeof each === "object");
  const objects = forms.filter(({ properties }) => properties);
  return [
    [path, promise],
    ...distinct(objects.flatMap(({ properties }) => Object.keys(properties))).flatMap((name) =>
      under(
        `.${name}`,
        present(({ properties }) => properties?.[name]),
        objects.every((form) => form.required?.includes(name)),
      ),
    ),
    ...under(
      "[]",
      present(({ items }) => items),
    ),
    ...under(
      ".*",
      present(({ additionalProperties }) => additionalProperties),
    ),
  ];
}

/** What is in the first list and not in the second. No second list allows everything. */
const lacking = (wanted, offered) =>
  offered ? (wanted ?? ["anything"]).filter((each) => !offered.includes(each)) : [];

function breaksOf(before, now) {
  if (!now) return ["is gone"];
  if (!before.given)
    return [
      before.required && !now.required && "may be absent",
      ...lacking(now.types, before.types).map((type) => `may be ${type}`),
      ...lacking(before.values ?? [], now.values).map((value) => `is never ${value}`),
    ];
  return [
    now.required && !before.required && "is required",
    ...[...lacking(before.types, now.types), ...lacking(before.values, now.values)].map((each) => `refuses ${each}`),
    now.least > (before.least ?? -Infinity) && `needs at least ${now.least}`,
    now.most < (before.most ?? Infinity) && `takes at most ${now.most}`,
    "default" in before && !isDeepStrictEqual(before.default, now.default) && "has another default",
  ];
}

const parentOf = (path) => path.replace(/[. ][^. ]*$/, "");

/** A field that has lost its name can still be written where any name with its kind of value can. */
function fieldAt(path, table, { given }) {
  const any = table[`${parentOf(path)}.*`];
  return table[path] ?? (given && any?.types ? any : undefined);
}

/** Whether a caller could write fields under it. A setting that was a text may have gained a longer form. */
const hadFields = (parent) => parent && (parent.types?.includes("object") ?? true);

/** What a program that was written against the first table would trip over in the second. Additions are no break. */
export const breaksBetween = (before, now) => [
  ...Object.entries(before).flatMap(([path, promise]) =>
    breaksOf(promise, fieldAt(path, now, promise))
      .filter(Boolean)
      .map((what) => `${path} ${what}`),
  ),
  ...Object.entries(now)
    .filter(([path, { given, required }]) => given && required && !before[path] && hadFields(before[parentOf(path)]))
    .map(([path]) => `${path} is new and required`),
];
