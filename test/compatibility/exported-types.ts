// Reads a built package's exported types into the table that fields.ts describes, as the compiler sees them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { API, SymbolFlags, TypeFlags } from "typescript/sync";

/** The types whose values a program writes. It only reads the others. */
const GIVEN = /(?:Request|Options|^Rule|^Finding|^Feedback|^ContractDefinition)$/;
const DEEPEST = 4;

const KINDS = {
  string: TypeFlags.StringLike,
  number: TypeFlags.NumberLike,
  boolean: TypeFlags.BooleanLike,
  null: TypeFlags.Null,
  object: TypeFlags.Object | TypeFlags.Intersection | TypeFlags.NonPrimitive,
};

const formsOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);

function kindsOf(type) {
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return undefined;
  return Object.keys(KINDS).filter((kind) => formsOf(type).some(({ flags }) => flags & KINDS[kind]));
}

const isOwn = (symbol) => !symbol.declarations.some(({ path }) => path.includes("/node_modules/"));

function fieldsOfEntry(checker, entry, file) {
  const exported = checker.getExportsOfModule(checker.getSymbolOfSourceFile(file)).map((symbol) => {
    const target = symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const isType = target.flags & SymbolFlags.Type;
    return [symbol.name, isType ? checker.getDeclaredTypeOfSymbol(target) : checker.getTypeOfSymbol(target)];
  });
  const named = new Set(exported.map(([, { id }]) => id));

  function fieldsOf(path, type, given, required, depth) {
    const own = [path, { given: given || undefined, required: required || undefined, types: kindsOf(type) }];
    const objects = formsOf(type).filter(({ flags }) => flags & KINDS.object);
    const [object] = objects;
    // An exported type is listed under its own name.
    if (!object || depth >= DEEPEST || (depth > 0 && objects.some(({ id }) => named.has(id)))) return [own];
    const under = (step, inner, isGiven, isRequired) => fieldsOf(path + step, inner, isGiven, isRequired, depth + 1);
    if (checker.isArrayLikeType(object))
      return [own, ...fieldsOf(`${path}[]`, object.getNumberIndexType(), given, false, depth + 0.5)];
    const [signature] = object.getCallSignatures();
    if (signature)
      return [
        own,
        ...signature.getParameters().flatMap((parameter, i) => {
          const inner = checker.getTypeOfSymbol(parameter);
          const isOptional = formsOf(inner).some(({ flags }) => flags & TypeFlags.Undefined);
          return under(` (${i + 1})`, inner, !given, !isOptional);
        }),
        ...under(" result", checker.getAwaitedType(checker.getReturnTypeOfSignature(signature)), given, false),
      ];
    // A member of a union is required only when every form has it.
    const members = objects.flatMap((form) => form.getProperties()).filter(isOwn);
    const isRequired = (name) =>
      members.filter((each) => each.name === name && !(each.flags & SymbolFlags.Optional)).length === objects.length;
    const others = objects.map((form) => form.getStringIndexType()).find(Boolean);
    return [
      own,
      ...members.flatMap((member) =>
        under(`.${member.name}`, checker.getTypeOfSymbol(member), given, isRequired(member.name)),
      ),
      ...(others ? under(".*", others, given, false) : []),
    ];
  }
  return exported.flatMap(([name, type]) => fieldsOf(`${entry}:${name}`, type, GIVEN.test(name), false, 0));
}

export function exportedTypesOf(root) {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const entries = Object.entries(exports).flatMap(([entry, { types }]) =>
    types ? [[join("draftgate", entry), join(root, types)]] : [],
  );
  const api = new API({ cwd: root });
  try {
    const files = entries.map(([, file]) => file);
    const { checker } = api.createProgram(files, { strict: true, skipLibCheck: true }).getProject();
    return entries.flatMap(([entry, file]) => fieldsOfEntry(checker, entry, file));
  } finally {
    api.close();
  }
}
