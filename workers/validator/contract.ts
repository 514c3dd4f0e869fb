import { z } from "zod";
import type { JsonObject } from "../../shared/basics/json.ts";
import { AnyObject } from "../../shared/domain/check-request.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { inputReader } from "../../shared/domain/read-input.ts";
import { type Form, formOf } from "../../shared/reading/model-output/form.ts";
import { strayReference } from "./references.ts";

const Text = z.string().min(1);
const Pointer = z.string().regex(/^\/./, "must be a JSON Pointer such as /result/priority.");
const ActionName = z.string().regex(/^[a-z][\w.-]*$/i);

const ArgumentLimit = z.strictObject({
  /** Values that anyone may use. "*@example.com" is any address there, and "$actor" is the actor's own id. */
  allow: z.array(Text).optional(),
  /** More values for each role. "*" is any. */
  by_role: z.record(Text, z.array(Text)).optional(),
  max: z.number().optional(),
});
export type ArgumentLimit = z.infer<typeof ArgumentLimit>;

const ActionPolicy = z.strictObject({ needs_person: z.boolean(), preview: Text.optional() });
const ToolPolicy = ActionPolicy.extend({ arguments: AnyObject, limits: z.record(Text, ArgumentLimit).default({}) });

const ContractFile = z.strictObject({
  name: z.string().regex(/^[\w-]+$/, "may hold only letters, digits, dashes and underscores."),
  version: Text,
  version_field: Pointer.optional(),
  schema: AnyObject,
  status: z.strictObject({ field: Pointer, ok: z.array(Text), no_data: z.array(Text).default([]) }).optional(),
  confidence: z.strictObject({ field: Pointer, threshold: z.number() }).optional(),
  review_field: Pointer.optional(),
  evidence: z
    .strictObject({ field: Pointer, source_key: Text.default("source_id"), quote_key: Text.default("quote") })
    .optional(),
  rules: z
    .array(
      z.strictObject({
        code: Text,
        message: Text,
        path: Pointer.optional(),
        when: AnyObject.default({}),
        require: AnyObject,
      }),
    )
    .default([]),
  action_field: Pointer.optional(),
  actions: z.record(ActionName, ActionPolicy).default({}),
  tools: z.record(ActionName, ToolPolicy).default({}),
  fallback_message: Text,
});
export type ContractFile = z.infer<typeof ContractFile>;

/** A contract as a library user writes it. Its schema may be zod's. */
export type ContractDefinition = Omit<z.input<typeof ContractFile>, "schema"> & { schema: JsonObject | z.ZodType };

export type Tool = ContractFile["tools"][string] & { form: Form };

export type Contract = Omit<ContractFile, "rules" | "tools" | "actions"> & {
  /** As it was written. */
  file: ContractFile;
  form: Form;
  rules: (Omit<ContractFile["rules"][number], "when" | "require"> & { when: Form; require: Form })[];
  actions: Map<string, z.infer<typeof ActionPolicy>>;
  tools: Map<string, Tool>;
};

const readFile = inputReader(ContractFile, "invalid_config");

/** Throws an InputError that names the place of a fault. */
export function compileContract(definition: unknown, place: string, zodSchema?: z.ZodType): Contract {
  const file = readFile(definition, place);
  const compile = (schema: JsonObject | z.ZodType, setting: string): Form => {
    try {
      return formOf(schema);
    } catch (error) {
      throw new InputError(
        "invalid_config",
        `${place}${setting} is not a valid JSON Schema: ${(error as Error).message}.`,
      );
    }
  };
  const form = compile(zodSchema ?? file.schema, "schema");
  const stray = strayReference({ ...file, schema: form.schema });
  if (stray) throw new InputError("invalid_config", place + stray);
  return {
    ...file,
    file,
    form,
    rules: file.rules.map((rule, i) => ({
      ...rule,
      when: compile(rule.when, `rules[${i}].when`),
      require: compile(rule.require, `rules[${i}].require`),
    })),
    actions: new Map(Object.entries(file.actions)),
    tools: new Map(
      Object.entries(file.tools).map(([name, tool]) => [
        name,
        { ...tool, form: compile(tool.arguments, `tools.${name}.arguments`) },
      ]),
    ),
  };
}
