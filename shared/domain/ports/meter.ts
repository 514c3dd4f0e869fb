import type { FailureReason } from "../failure.ts";
import type { QueueName } from "../topology.ts";
import type { Complaint, ModelStage } from "./model.ts";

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

export type Sample = [labels: Record<string, string>, value: number];

/** What a queue's worker reports. */
export interface JobMeter {
  jobWaited(queue: QueueName, seconds: number): void;
  jobStalled(queue: QueueName, id: string): void;
  jobFailed(queue: QueueName, id: string, error: unknown): void;
}
