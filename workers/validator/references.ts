import { isObject, valueAt } from "../../shared/basics/json.ts";
import { pathOf } from "../../shared/domain/fault.ts";
import type { ContractFile } from "./contract.ts";

/** False only when the schema lists its properties at some step, and the key is not among them. */
function mayHave(schema: unknown, path: string[]): boolean {
  const [key, ...rest] = path;
  if (key === undefined || !isObject(schema)) return true;
  if (schema.items) return mayHave(schema.items, /^\d+$/.test(key) ? rest : path);
  if (Array.isArray(schema.anyOf))
    return schema.anyOf.some((branch) => valueAt(branch, ["type"]) !== "null" && mayHave(branch, path));
  const child = valueAt(schema, ["properties", key]);
  return !schema.properties || (child !== undefined && mayHave(child, rest));
}

/** Says which setting names a field that is not there. A typing error would otherwise switch its check off without a word. */
export function strayReference(contract: ContractFile): string | undefined {
  const pointers = {
    version_field: contract.version_field,
    "status.field": contract.status?.field,
    "confidence.field": contract.confidence?.field,
    review_field: contract.review_field,
    "evidence.field": contract.evidence?.field,
    action_field: contract.action_field,
  };
  for (const [setting, pointer] of Object.entries(pointers))
    if (pointer && !mayHave(contract.schema, pathOf(pointer)))
      return `${setting} is ${pointer}, which is not among the schema's properties.`;
  if (!contract.action_field && Object.keys(contract.actions).length > 0)
    return "actions needs action_field, the pointer to the field that names the action.";
  for (const [name, tool] of Object.entries(contract.tools)) {
    const stray = Object.keys(tool.limits).find((argument) => !mayHave(tool.arguments, argument.split(".")));
    if (stray) return `tools.${name}.limits.${stray} is not among the tool's arguments.`;
  }
  const { evidence } = contract;
  if (!evidence) return undefined;
  const lacks = (key: string): boolean => !mayHave(contract.schema, [...pathOf(evidence.field), key]);
  if (lacks(evidence.source_key)) return `evidence.source_key is ${evidence.source_key}, which its items do not have.`;
  return evidence.quote_key !== "quote" && lacks(evidence.quote_key)
    ? `evidence.quote_key is ${evidence.quote_key}, which its items do not have.`
    : undefined;
}
