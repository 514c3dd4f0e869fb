import type { Entailment } from "./local-model.ts";
import type { Reading } from "./reading.ts";
import { WEIGHTS } from "./weights.ts";

export type Inputs = Record<string, number>;

const logit = (p: number): number => Math.log((p + 0.002) / (1.002 - p));

export function logistic(weights: Inputs, inputs: Inputs): number {
  const sum = Object.entries(inputs).reduce(
    (total, [name, value]) => total + value * (weights[name] ?? 0),
    weights.bias ?? 0,
  );
  return 1 / (1 + Math.exp(-sum));
}

/** In a reply to a case, each input has a second weight, which corrects the usual one. */
const withCorrections = (inputs: Inputs, isCaseReply: boolean): Inputs =>
  isCaseReply
    ? {
        ...inputs,
        case: 1,
        ...Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`case_${name}`, value])),
      }
    : inputs;

export function claimInputs({ features, ownWords, isCaseReply }: Reading, entailment?: Entailment): Inputs {
  if (!entailment) return withCorrections({ ...features, ...(isCaseReply && ownWords) }, isCaseReply);
  return {
    ...features,
    entailed: logit(entailment.entailed),
    entailed_share: entailment.entailed,
    contradicted: logit(entailment.contradicted),
    contradicted_share: entailment.contradicted,
  };
}

/** How likely it is that no source supports the claim. */
export const doubtOf = (reading: Reading, entailment?: Entailment): number =>
  logistic(entailment ? WEIGHTS.claim_with_model : WEIGHTS.claim, claimInputs(reading, entailment));

export interface Weighed {
  reading: Reading;
  doubt: number;
}

export function draftInputs(claims: readonly Weighed[]): Inputs {
  const sum = (of: (claim: Weighed) => number): number => claims.reduce((total, claim) => total + of(claim), 0);
  const sizeOf = ({ reading }: Weighed): number => Math.expm1(reading.features.words) + 1;
  const size = sum(sizeOf);
  const average = (of: (claim: Weighed) => number): number => sum((claim) => of(claim) * sizeOf(claim)) / size;
  const worst = logit(claims.reduce((most, { doubt }) => Math.max(most, doubt), 0));
  const mean = logit(average(({ doubt }) => doubt));
  const inputs = {
    worst,
    mean,
    claims: Math.log(claims.length),
    size: Math.log(size),
    missing_count: Math.log1p(sum(({ reading }) => Math.expm1(reading.features.missing_rare_count))),
    failed_facts: Math.min(
      1,
      sum(({ reading }) => reading.features.failed_facts),
    ),
  };
  return withCorrections(inputs, claims[0]?.reading.isCaseReply ?? false);
}

/** How likely it is that the draft holds an unsupported claim. */
export const riskOf = (claims: readonly Weighed[], withModel: boolean): number =>
  claims.length === 0 ? 0 : logistic(withModel ? WEIGHTS.draft_with_model : WEIGHTS.draft, draftInputs(claims));
