import { z } from "zod";

/** Why a model gave no answer. */
const MODEL_FAILURES = [
  "timeout",
  "deadline",
  "unreachable",
  "provider_error",
  "rate_limited",
  "quota_exhausted",
  "unauthorized",
  "bad_request",
  "context_overflow",
  "refusal",
  "truncated",
  "invalid_output",
  "request_limit",
  "circuit_open",
  "spend_cap",
] as const;

/** Every reason for which a stage or a model gives no result. The list is closed, since it is a metric's label. */
export const FailureReason = z.enum([...MODEL_FAILURES, "stage_error", "crashed", "not_masked"]);
export type FailureReason = z.infer<typeof FailureReason>;

export type Outcome<T> = { ok: true; value: T } | { ok: false; reason: FailureReason };

export const resultOf = <T>(outcome: Outcome<T>): T | undefined => (outcome.ok ? outcome.value : undefined);
