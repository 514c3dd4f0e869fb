import { hashOf } from "../../shared/basics/hash.ts";
import { mapStrings } from "../../shared/basics/json.ts";
import type { FailureReason } from "../../shared/domain/failure.ts";
import type { Fault } from "../../shared/domain/fault.ts";
import type { Validation } from "../../shared/domain/submission.ts";
import type { Action, ValidationResult } from "../../shared/domain/validation.ts";
import { findInData } from "../../shared/reading/sensitive/find.ts";
import { forbiddenValues, scrubber } from "../../shared/reading/sensitive/scrub.ts";
import { keyOf } from "../../shared/runtime/submission.ts";
import type { Contract } from "./contract.ts";
import { fieldOf } from "./meaning.ts";
import { DENIALS, type Proposal } from "./permission.ts";

/** What the three layers found. */
export interface Findings {
  contract: Contract | undefined;
  value: unknown;
  repair: ValidationResult["repair"];
  errors: Fault[];
  first_error: Fault | null;
  proposals: NonNullable<Proposal["action"]>[];
  standing: "ok" | "no_data" | "person";
  cost_usd: number | null;
  fallback_reason: FailureReason | null;
}

function decisionOf({ errors, proposals, standing }: Findings): ValidationResult["decision"] {
  if (errors.some(({ code }) => DENIALS.includes(code))) return "deny";
  if (errors.length > 0 || standing === "person" || proposals.some(({ needs_person }) => needs_person))
    return "human_review";
  return standing === "no_data" ? "clarification" : "auto_action";
}

const LONGEST_SHOWN = 200;

function previewOf({ name, data, preview }: Findings["proposals"][number]): string {
  const show = (value: unknown): string => {
    const text = (typeof value === "string" ? value : (JSON.stringify(value) ?? "—")).replace(/[\s\p{Cf}]+/gu, " ");
    return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
  };
  return (
    preview?.replace(/\{(\/[^{}]*)\}/g, (_, pointer) => show(fieldOf(data, pointer) ?? undefined)) ??
    `${name} ${show(data)}`
  );
}

/** The same request gives the same keys, and two like calls in one request get one key. */
function actionsOf(
  { request, input_hash }: Validation,
  proposals: Findings["proposals"],
  isAutomatic: boolean,
  scrub: (text: string) => string,
): Action[] {
  const scope = keyOf(request) ?? input_hash;
  return proposals.map((proposal) => {
    const data = mapStrings(proposal.data, scrub);
    return {
      name: proposal.name,
      ...(proposal.isTool && { arguments: data }),
      idempotency_key: `act_${hashOf([scope, request.contract, proposal.name, proposal.data]).slice(0, 32)}`,
      action_preview: previewOf({ ...proposal, data }),
      requires_approval: !isAutomatic,
    };
  });
}

const HOLDS_SECRET: Fault = {
  code: "sensitive_value",
  path: "",
  message: "The output holds a secret, card number or government id, which is shown as filler.",
};
const USUAL_FALLBACK = "We have your request, and a person will look at it.";

export function resultOf(validation: Validation, found: Findings): ValidationResult {
  const { request } = validation;
  const known = findInData([found.value, found.proposals.filter(({ isTool }) => isTool).map(({ data }) => data)]);
  const scrub = scrubber(known);
  // Filler changes the value, so it may no longer be acted on as it is.
  const errors = forbiddenValues(known).length > 0 ? [...found.errors, HOLDS_SECRET] : found.errors;
  const decision = decisionOf({ ...found, errors });
  const { workflow_id = null, execution_id = null, prompt_version = null, model = null } = request;
  const echoed = {
    errors,
    first_error: found.first_error,
    warnings: validation.warnings,
    ids: { workflow_id, execution_id, prompt_version, model },
  };
  const clean = mapStrings(
    echoed,
    scrubber(findInData([errors.map(({ path }) => path), found.first_error?.path, validation.warnings, echoed.ids])),
  );
  return {
    schema_version: "1.0",
    validation_id: validation.id,
    status: "done",
    decision,
    safe_to_act: decision === "auto_action",
    replayed: false,
    value: mapStrings(found.value ?? null, scrub),
    repair: found.repair,
    validation: { passed: errors.length === 0, errors: clean.errors, first_error: clean.first_error },
    actions:
      decision === "deny" || decision === "clarification"
        ? []
        : actionsOf(validation, found.proposals, decision === "auto_action", scrub),
    fallback_message: decision === "auto_action" ? null : (found.contract?.fallback_message ?? USUAL_FALLBACK),
    warnings: clean.warnings,
    audit: {
      trace_id: validation.trace_id,
      input_hash: validation.input_hash,
      ...clean.ids,
      contract: found.contract?.name ?? request.contract,
      schema_version: found.contract?.version ?? null,
      passed: errors.length === 0,
      error_codes: [...new Set([...(found.first_error ? [found.first_error] : []), ...errors].map(({ code }) => code))],
      decision,
      cost_usd: found.cost_usd,
      fallback_reason: found.fallback_reason,
    },
  };
}

/** The result when the validator itself gave none. */
export function failedResult(validation: Validation, reason: FailureReason, contract?: Contract): ValidationResult {
  const errors = [{ code: "validator_failed", path: "", message: `The output was not checked (${reason}).` }];
  return resultOf(validation, {
    contract,
    value: null,
    repair: "none",
    errors,
    first_error: null,
    proposals: [],
    standing: "person",
    cost_usd: 0,
    fallback_reason: reason,
  });
}
