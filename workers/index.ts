import type { z } from "zod";
import type { ChatRequest as ChatRequestSchema } from "../shared/domain/chat.ts";
import type { CheckRequest as CheckRequestSchema } from "../shared/domain/check-request.ts";
import type { ValidationRequest as ValidationRequestSchema, ValidationResult } from "../shared/domain/validation.ts";
import type { Verdict } from "../shared/domain/verdict.ts";
import { type ConfigOptions, loadConfig } from "../shared/policy/config.ts";
import { gateOn } from "./in-process.ts";
import type { Extensions } from "./stages.ts";

export { InputError } from "../shared/domain/input-error.ts";
export type { Issue, Severity } from "../shared/domain/issue.ts";
export type { Decision } from "../shared/domain/verdict.ts";
export { wordList } from "../shared/reading/text/word-list.ts";
export { defineRule, type Finding, holding, type Rule, type RuleInput, saying } from "./rules/rule.ts";
export type { ContractDefinition } from "./validator/contract.ts";
export type { ValidationResult, Verdict };
export type CheckRequest = z.input<typeof CheckRequestSchema>;
/** A request with `messages`, which needs no `draft_reply`. */
export type ChatRequest = z.input<typeof ChatRequestSchema>;
export type ValidationRequest = z.input<typeof ValidationRequestSchema>;

export interface GateOptions extends ConfigOptions, Pick<Extensions, "rules" | "contracts"> {
  /** Told of an error inside a stage, such as a rule that throws. The check itself then gives `review`. */
  onError?(stage: string, error: unknown): void;
}

/** Each method rejects with an InputError for a bad request, and with nothing else. */
export interface Gate {
  check(request: CheckRequest | ChatRequest): Promise<Verdict>;
  validate(request: ValidationRequest): Promise<ValidationResult>;
}

/** The gate in this process, with no Redis. It stores nothing, so it holds no certificate. Throws an InputError for a bad setting. */
export function createGate(options: GateOptions = {}): Gate {
  const config = loadConfig(
    options,
    options.rules?.map(({ code }) => code),
  );
  const { check, validate } = gateOn(
    config,
    { rules: options.rules, contracts: options.contracts },
    options.onError && { fault: options.onError },
  );
  return { check: async (request) => (await check(request)).verdict, validate };
}
