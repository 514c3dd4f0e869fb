import type { FailureReason, Outcome } from "../domain/failure.ts";
import type { RouterOutput } from "../domain/stage-outputs.ts";
import type { Check, Run, Validation } from "../domain/submission.ts";
import type { ValidationResult } from "../domain/validation.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { Config } from "../policy/config.ts";
import type { Stages } from "./stage.ts";

export interface KnowledgeReport {
  root: string;
  articles: number;
  /** The files that gave them. */
  files: string[];
  /** One sentence for each file that gave no text. */
  skipped: string[];
}

/** All the work of the gate, with no transport. The in-process gate and the fleet both run this. */
export interface Pipeline {
  /** The stages as they judge under the config's policy. */
  stagesUnder(config: Config): Stages;
  /** Waits until the knowledge bases of this process are read, and says what each gave. */
  knowledge(): Promise<KnowledgeReport[]>;
  /** Throws an InputError for a bad request. */
  acceptCheck(input: unknown, config: Config): Check;
  /** The router's output, or a `review` when the router failed. */
  conclude(check: Check, routed: Outcome<RouterOutput> | undefined, config: Config): RouterOutput;
  /** Checks a request in this process for critical issues, with no local model. */
  recheck(input: unknown, config: Config): Promise<RouterOutput>;
  /** The same for a trial, which asks no context endpoint and counts in no metric but the model's cost. */
  tryOut(input: unknown, config: Config): Promise<RouterOutput>;
  /** Judges a check in this process, in a thread of its own. It counts in no metric but the model's cost. */
  preview(check: Check, config: Config, usesModel: boolean): Promise<Verdict>;
  /** Throws an InputError for a bad request. */
  acceptValidation(input: unknown): Validation;
  validate(validation: Validation, countRequest: Run["countRequest"]): Promise<ValidationResult>;
  giveUpValidation(validation: Validation, reason: FailureReason): ValidationResult;
}
