import { isObject } from "../../shared/basics/json.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { LIMITS } from "../../shared/domain/limits.ts";
import type { Meter } from "../../shared/domain/ports/meter.ts";
import type { Model } from "../../shared/domain/ports/model.ts";
import { requestReader } from "../../shared/domain/read-input.ts";
import type { Run, Validation } from "../../shared/domain/submission.ts";
import { ValidationRequest, type ValidationResult } from "../../shared/domain/validation.ts";
import type { Config } from "../../shared/policy/config.ts";
import { checkForm, type Formed } from "../../shared/reading/model-output/form.ts";
import { type JsonReading, readJson } from "../../shared/reading/model-output/read-json.ts";
import { submissionOf } from "../../shared/runtime/submission.ts";
import type { Contract } from "./contract.ts";
import type { Contracts } from "./contracts.ts";
import { fieldOf, meaningFaults, standingOf } from "./meaning.ts";
import { proposalOf, toolProposalOf } from "./permission.ts";
import { isWorthRepairing, repairWithModel } from "./repair.ts";
import { type Findings, resultOf } from "./result.ts";

export interface ValidatorPorts {
  config: Config;
  contracts: Contracts;
  model: Model | undefined;
  meter: Meter;
}

const readRequest = requestReader(ValidationRequest);

const textOf = (output: unknown): string => (typeof output === "string" ? output : (JSON.stringify(output) ?? ""));

/** Throws an InputError for a request that cannot be validated. */
export function acceptValidation(
  input: unknown,
  { config, contracts }: Pick<ValidatorPorts, "config" | "contracts">,
): Validation {
  const read = readRequest(input);
  contracts.require(read.request.contract);
  if (textOf(read.request.output).length > LIMITS.output_characters)
    throw new InputError("too_large", `output must have at most ${LIMITS.output_characters} characters.`);
  return submissionOf("val", read, config);
}

/** The first layer. The output's own version picks the contract's, so that old versions stay usable. */
function formLayer(reading: JsonReading, versions: [Contract, ...Contract[]]): Formed & { contract: Contract } {
  const [newest] = versions;
  const stated = ({ version_field }: Contract): unknown =>
    reading.ok && version_field && isObject(reading.value) ? fieldOf(reading.value, version_field) : undefined;
  const contract = versions.find((each) => stated(each) === each.version);
  if (contract || stated(newest) === undefined)
    return { ...checkForm(reading, (contract ?? newest).form), contract: contract ?? newest };
  const message = `The version must be one of: ${versions.map(({ version }) => `"${version}"`).join(", ")}.`;
  return {
    ...checkForm(reading, newest.form),
    contract: newest,
    faults: [{ code: "unsupported_schema_version", path: newest.version_field ?? "", message }],
  };
}

type Checked = Omit<Findings, "first_error" | "cost_usd" | "fallback_reason"> & { contract: Contract };

/** The second and third layers over a formed output, or over tool calls alone. */
function laterLayers(
  formed: (Formed & { contract: Contract }) | undefined,
  newest: Contract,
  request: ValidationRequest,
): Checked {
  const contract = formed?.contract ?? newest;
  const isWellFormed = formed?.faults.length === 0;
  const value = isWellFormed ? formed.value : null;
  const tools = (request.tool_calls ?? []).map((call, i) => toolProposalOf(contract, call, i, request));
  const proposals = [proposalOf(contract, formed?.value, isWellFormed, request), ...tools];
  // An omitted flag is not a no.
  const asksForReview =
    isWellFormed && contract.review_field !== undefined && fieldOf(value, contract.review_field) !== false;
  return {
    contract,
    value,
    repair: formed?.repaired || tools.some(({ repaired }) => repaired) ? "local" : "none",
    errors: [
      ...(formed?.faults ?? []),
      ...(isWellFormed ? meaningFaults(contract, value, request.sources ?? []) : []),
      ...proposals.flatMap(({ faults }) => faults),
    ],
    proposals: proposals.flatMap(({ action }) => action ?? []),
    standing: asksForReview ? "person" : isWellFormed ? standingOf(contract, value) : "ok",
  };
}

export async function validate(
  validation: Validation,
  { config, contracts, model, meter, ...run }: ValidatorPorts & Run,
): Promise<ValidationResult> {
  const { request } = validation;
  const { output } = request;
  const versions = contracts.require(request.contract);
  const hasToolsOnly = [undefined, null, ""].includes(output as string) && Boolean(request.tool_calls?.length);
  const formed = hasToolsOnly
    ? undefined
    : formLayer(
        typeof output === "object" && output !== null
          ? { ok: true, value: output, repaired: false }
          : readJson(textOf(output ?? "")),
        versions,
      );
  const first = laterLayers(formed, versions[0], request);
  meter.validated("validator", first.errors.length === 0 && first.repair === "none");

  const unrepaired = { ...first, first_error: null, cost_usd: 0, fallback_reason: null };
  if (!model || !formed || !isWorthRepairing(textOf(output), formed.faults) || (await run.countRequest()) > 1)
    return resultOf(validation, unrepaired);
  const answer = await repairWithModel(textOf(output), formed.faults, formed.contract.form.schema, {
    ...run,
    countRequest: async () => 1,
    model,
    prompt: config.prompts.repair.system,
  });
  const { cost_usd } = answer.usage;
  if (!answer.ok) return resultOf(validation, { ...unrepaired, cost_usd, fallback_reason: answer.reason });
  if (!answer.value)
    return resultOf(validation, {
      ...unrepaired,
      cost_usd,
      errors: [
        ...first.errors,
        {
          code: "repair_rejected",
          path: "",
          message: "The model's repair was not valid, or changed what the output said.",
        },
      ],
    });
  const second = laterLayers(formLayer(answer.value, versions), versions[0], request);
  return resultOf(validation, {
    ...second,
    repair: "model",
    first_error: first.errors[0] ?? null,
    cost_usd,
    fallback_reason: null,
  });
}
