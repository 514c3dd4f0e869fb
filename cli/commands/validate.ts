import { ValidationDecision } from "../../shared/domain/validation.ts";
import { createGate, type ValidationRequest } from "../../workers/index.ts";
import { showFault } from "../output/notices.ts";
import { showValidation } from "../output/results.ts";
import { type BatchOptions, runBatch } from "../rows/batch.ts";

export function validate(file: string, options: BatchOptions): Promise<number> {
  const gate = createGate({ onError: showFault });
  return runBatch(file, options, {
    required: "contract",
    decisions: ValidationDecision.options,
    run: (request) => gate.validate(request as ValidationRequest),
    answerOf: (result) => result,
    show: showValidation,
  });
}
