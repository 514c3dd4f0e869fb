import { valueAt } from "../../shared/basics/json.ts";
import { actionNameOf } from "../../shared/domain/check-request.ts";
import { type Fault, pointerTo } from "../../shared/domain/fault.ts";
import type { ToolCall, ValidationRequest } from "../../shared/domain/validation.ts";
import { checkForm } from "../../shared/reading/model-output/form.ts";
import { readJson } from "../../shared/reading/model-output/read-json.ts";
import type { ArgumentLimit, Contract } from "./contract.ts";
import { fieldOf } from "./meaning.ts";

/** The faults that no person may approve. */
export const DENIALS = ["forbidden_action", "unknown_tool", "tool_argument_not_allowed"];

/** An action that an output or a tool call asks for. */
export interface Proposal {
  /** Absent when the action is unknown or its data failed the schema. */
  action?: { name: string; data: unknown; isTool: boolean; needs_person: boolean; preview?: string };
  faults: Fault[];
  repaired?: boolean;
}

function forbidden(name: string, path: string, { allowed_actions, forbidden_actions }: ValidationRequest): Fault[] {
  const action = actionNameOf(name);
  const isBarred =
    forbidden_actions?.includes(action) || (allowed_actions?.length && !allowed_actions.includes(action));
  return isBarred ? [{ code: "forbidden_action", path, message: "The request does not allow this action." }] : [];
}

/** The action that the output names. A forbidden one is denied even when the rest of the output is malformed. */
export function proposalOf(
  contract: Contract,
  value: unknown,
  isWellFormed: boolean,
  request: ValidationRequest,
): Proposal {
  const { action_field: path, review_field } = contract;
  const name = path && fieldOf(value, path);
  if (!path || name === undefined || name === null) return { faults: [] };
  // A list of actions, or an object, is no action that the contract lists.
  const policy = typeof name === "string" ? contract.actions.get(name) : undefined;
  const faults = [name].flat().flatMap((each) => (typeof each === "string" ? forbidden(each, path, request) : []));
  if (!policy || typeof name !== "string")
    return {
      faults: isWellFormed
        ? [...faults, { code: "unknown_action", path, message: "The contract does not list this action." }]
        : faults,
    };
  if (policy.needs_person && review_field && fieldOf(value, review_field) !== true) {
    faults.push({
      code: "dangerous_action_without_review",
      path: review_field,
      message: `${name} needs a person, and the output does not ask for a review.`,
    });
  }
  return { action: isWellFormed ? { name, data: value, isTool: false, ...policy } : undefined, faults };
}

function isWithin(
  { allow, by_role, max }: ArgumentLimit,
  value: unknown,
  actor: ValidationRequest["actor"] = {},
): boolean {
  if (max !== undefined && !(typeof value === "number" && value <= max)) return false;
  if (!allow && !by_role) return true;
  const text = typeof value === "object" ? undefined : String(value);
  const byRoles = (actor.roles ?? []).flatMap((role) => (valueAt(by_role, [role]) as string[] | undefined) ?? []);
  return [...(allow ?? []), ...byRoles].some((allowed) => {
    if (allowed === "*" || text === undefined) return allowed === "*";
    if (allowed === "$actor") return text === actor.id;
    // One plain address only, so that "a@evil.example, b@ours.example" does not pass by its end.
    if (allowed.startsWith("*@"))
      return /^[\w.+-]+@[\w.-]+$/.test(text) && text.toLowerCase().endsWith(allowed.slice(1).toLowerCase());
    return allowed.includes("@") ? text.toLowerCase() === allowed.toLowerCase() : text === allowed;
  });
}

/** Every value at a dotted path, through any lists on the way. */
const valuesAt = (data: unknown, path: string): unknown[] =>
  path.split(".").reduce<unknown[]>((values, key) => values.flatMap((value) => valueAt(value, [key]) ?? []), [data]);

export function toolProposalOf(
  contract: Contract,
  call: ToolCall,
  index: number,
  request: ValidationRequest,
): Proposal {
  const { name = "", arguments: given = call.input ?? call.args } = call.function ?? call;
  const at = `/tool_calls/${index}`;
  const tool = contract.tools.get(name);
  if (!tool)
    return {
      faults: [
        ...forbidden(name, `${at}/name`, request),
        { code: "unknown_tool", path: `${at}/name`, message: "The contract has no such tool." },
      ],
    };
  const reading =
    typeof given === "string" && given !== ""
      ? readJson(given)
      : ({ ok: true, value: given || {}, repaired: false } as const);
  const { value, faults: malformed, repaired } = checkForm(reading, tool.form);
  const isMalformed = (argument: string): boolean =>
    malformed.some(({ path }) => path === pointerTo(argument.split(".")));
  const overstepped = Object.entries(tool.limits).filter(
    ([argument, limit]) =>
      !(limit.max !== undefined && isMalformed(argument)) &&
      valuesAt(value, argument).some((each) => !isWithin(limit, each, request.actor)),
  );
  const faults = [
    ...forbidden(name, `${at}/name`, request),
    ...malformed.map((fault) => ({
      ...fault,
      code: fault.code === "unknown_field" ? "tool_argument_not_allowed" : fault.code,
      path: `${at}/arguments${fault.path}`,
    })),
    ...overstepped.map(([argument, { max }]) => ({
      code: "tool_argument_not_allowed",
      path: `${at}/arguments${pointerTo(argument.split("."))}`,
      message: max === undefined ? `This actor may not use that ${argument}.` : `${argument} may be at most ${max}.`,
    })),
  ];
  return {
    action:
      malformed.length === 0
        ? { name, data: value, isTool: true, needs_person: tool.needs_person, preview: tool.preview }
        : undefined,
    faults,
    repaired,
  };
}
