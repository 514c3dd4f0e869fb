import type { FailureReason } from "../contracts/failure.ts";
import type { Complaint } from "../llm/endpoint.ts";
import type { ModelStage } from "../llm/model.ts";

/** What the stages report as they work. The fleet turns it into metrics. */
export interface Meter {
  /** One model reply or submitted output, as it was before any repair. */
  validated(stage: ModelStage, passed: boolean): void;
  /** Tokens or cost are undefined when the provider gave no usage or the price is not known. */
  modelReplied(
    model: string,
    tokens: { input: number; output: number } | undefined,
    cost_usd: number | undefined,
  ): void;
  modelComplained(model: string, complaint: Complaint): void;
  /** `failure` is safe to log. */
  contextAsked(source: string, failure: string | undefined): void;
  stageRan(stage: string, seconds: number, failure: FailureReason | undefined): void;
  /** An error that is the gate's own fault. */
  fault(stage: string, error: unknown): void;
}

const ignore = (): void => {};

export const SILENT_METER: Meter = {
  validated: ignore,
  modelReplied: ignore,
  modelComplained: ignore,
  contextAsked: ignore,
  stageRan: ignore,
  fault: ignore,
};
