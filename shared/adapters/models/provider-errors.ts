import { valueAt } from "../../basics/json.ts";
import { retryAfterMs } from "../../basics/retry-after.ts";
import type { FailureReason } from "../../domain/failure.ts";
import type { Reply } from "./endpoint.ts";

const OUT_OF_MONEY =
  /insufficient_quota|credit_balance_exhausted|_spend_limit_exceeded|organization_usage_limit_exceeded/;

function reasonOf(status: number, error: unknown, message: string): FailureReason {
  const [code, type] = [valueAt(error, ["code"]), valueAt(error, ["type"])];
  if (status === 402 || OUT_OF_MONEY.test(`${code} ${type}`)) return "quota_exhausted";
  // OpenAI answers 429 to one request that is larger than a whole minute's allowance. Waiting cannot help it.
  if (status === 429) return /request too large/i.test(message) ? "context_overflow" : "rate_limited";
  // OpenRouter's moderation answers 403, with its reasons.
  if (code === "content_filter" || valueAt(error, ["metadata", "reasons"])) return "refusal";
  if (status === 401 || status === 403) return "unauthorized";
  if (/context.(?:length|size|window)/i.test(`${code} ${type} ${message}`)) return "context_overflow";
  return status >= 500 || status === 408 ? "provider_error" : "bad_request";
}

/** Gemini asks for a pause in the error's details, as in `"retryDelay": "12.5s"`. */
function retryDelayMs(error: unknown): number | undefined {
  const delays = [valueAt(error, ["details"])].flat().map((detail) => valueAt(detail, ["retryDelay"]));
  return Number.parseFloat(String(delays.find(Boolean))) * 1000 || undefined;
}

const asName = (text: unknown): string | undefined =>
  typeof text === "string" && /^[a-z]{1,20}(?:[._][a-z]{1,20}){0,5}$/.test(text) ? text : undefined;

export interface ProviderError {
  status: number;
  /** The `error` member of the answer. */
  error: unknown;
  message: string;
  headers?: Headers;
}

/** What a provider's error means for the check. */
export function failureOf({ status, error, message, headers }: ProviderError): Reply & { ok: false } {
  const reason = reasonOf(status, error, message);
  const [code, param] = ["code", "param"].map((name) => asName(valueAt(error, [name])));
  return {
    ok: false,
    reason,
    retry_after_ms: ["rate_limited", "provider_error", "bad_request"].includes(reason)
      ? (retryAfterMs(headers) ?? retryDelayMs(error))
      : undefined,
    complaint: { status, code, param, message },
  };
}
