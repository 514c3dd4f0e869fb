import { isObject } from "../../shared/basics/json.ts";
import type { Fault } from "../../shared/domain/fault.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import { LIMITS } from "../../shared/domain/limits.ts";
import type { Meter } from "../../shared/domain/ports/meter.ts";
import type { Answer, Model } from "../../shared/domain/ports/model.ts";
import { requestReader } from "../../shared/domain/read-input.ts";
import type { Run, Validation } from "../../shared/domain/submission.ts";
import type { Masked } from "../../shared/domain/text.ts";
import { ValidationRequest, type ValidationResult } from "../../shared/domain/validation.ts";
import type { Config } from "../../shared/policy/config.ts";
import { checkForm, type Formed } from "../../shared/reading/model-output/form.ts";
import { type JsonReading, readJson } from "../../shared/reading/model-output/read-json.ts";
import type { Compute, TextWork } from "../../shared/runtime/stage.ts";
import { submissionOf } from "../../shared/runtime/submission.ts";
import type { Contract } from "./contract.ts";
import type { Contracts } from "./contracts.ts";
import { fieldOf, meaningFaults, standingOf } from "./meaning.ts";
import { proposalOf, toolProposalOf } from "./permission.ts";
import { isWorthRepairing, readRepair, repairRequestOf } from "./repair.ts";
import { type Findings, resultOf } from "./result.ts";

export interface ValidatorTools {
  contracts(): Contracts;
}

export interface ValidatorPorts {
  config: Config;
  model: Model | undefined;
  meter: Meter;
  compute: Compute<ValidatorTools>;
}

const readRequest = requestReader(ValidationRequest);

const textOf = (output: unknown): string => (typeof output === "string" ? output : (JSON.stringify(output) ?? ""));

/** Throws an InputError for a request that cannot be validated. */
export function acceptValidation(
  input: unknown,
  { config, contracts }: { config: Config; contracts: Contracts },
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

function firstLook({ request }: Validation, contracts: Contracts): { faults: Fault[]; found: Findings & Checked } {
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
  const checked = laterLayers(formed, versions[0], request);
  return { faults: formed?.faults ?? [], found: { ...checked, first_error: null, cost_usd: 0, fallback_reason: null } };
}

export interface CheckedOutput {
  result: ValidationResult;
  /** True when it was right as it came. */
  isClean: boolean;
  /** Set when a model may be able to repair it. */
  repairRequest?: Masked;
}

export const checkOutput: TextWork<Validation, CheckedOutput, ValidatorTools> = (validation, { contracts }) => {
  const { faults, found } = firstLook(validation, contracts());
  const text = textOf(validation.request.output);
  return {
    result: resultOf(validation, found),
    isClean: found.errors.length === 0 && found.repair === "none",
    repairRequest: isWorthRepairing(text, faults)
      ? repairRequestOf(text, faults, found.contract.form.schema)
      : undefined,
  };
};

const REPAIR_REJECTED: Fault = {
  code: "repair_rejected",
  path: "",
  message: "The model's repair was not valid, or changed what the output said.",
};

/** The result once a model has been asked for a repair. A repair goes through all three layers. */
export const checkRepair: TextWork<
  { validation: Validation; answer: Answer<string> },
  ValidationResult,
  ValidatorTools
> = ({ validation, answer }, { contracts }) => {
  const { request } = validation;
  const first = { ...firstLook(validation, contracts()).found, cost_usd: answer.usage.cost_usd };
  if (!answer.ok) return resultOf(validation, { ...first, fallback_reason: answer.reason });
  const repair = readRepair(textOf(request.output), answer.value);
  if (!repair) return resultOf(validation, { ...first, errors: [...first.errors, REPAIR_REJECTED] });
  const versions = contracts().require(request.contract);
  const second = laterLayers(formLayer(repair, versions), versions[0], request);
  return resultOf(validation, { ...first, ...second, repair: "model", first_error: first.errors[0] ?? null });
};

export async function validate(
  validation: Validation,
  { config, model, meter, compute, ...run }: ValidatorPorts & Run,
): Promise<ValidationResult> {
  const { result, isClean, repairRequest } = await compute(checkOutput, validation);
  meter.validated("validator", isClean);
  if (!model || !repairRequest || (await run.countRequest()) > 1) return result;
  const answer = await model.complete(
    { stage: "validator", system: `${config.prompts.repair.system.trim()} see "faults".`, user: () => repairRequest },
    { ...run, countRequest: async () => 1 },
  );
  return compute(checkRepair, { validation, answer });
}
