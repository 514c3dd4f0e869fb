import { APIConnectionError, APIError, OpenAI } from "openai";
import { z } from "zod";
import type { JsonObject } from "../../basics/json.ts";
import { retryAfterMs } from "../../basics/retry-after.ts";
import type { FailureReason } from "../../domain/failure.ts";
import type { Complaint } from "../../domain/ports/model.ts";
import type { EndpointSettings } from "../../policy/policy-file.ts";

export interface Prompt {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  /** Absent when the reply's shape is not ours to set. */
  schema?: JsonObject;
}

export interface Tokens {
  input: number;
  output: number;
  cached: number;
}

export type Reply =
  | { ok: true; text: string; tokens: Tokens | undefined }
  | {
      ok: false;
      reason: FailureReason;
      /** Present when the model ran, so that it is paid for. */
      ran?: { tokens: Tokens | undefined };
      retry_after_ms?: number;
      complaint?: Complaint;
    };

export interface Endpoint {
  model: string;
  settings: EndpointSettings;
  /** Exactly one request. */
  send(prompt: Prompt, signal: AbortSignal): Promise<Reply>;
}

const Count = z.number().min(0);
const TokenUsage = z.object({
  usage: z.object({
    prompt_tokens: Count,
    completion_tokens: Count,
    prompt_tokens_details: z.object({ cached_tokens: Count }).optional().catch(undefined),
  }),
});

const Completion = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: z.string().nullish(),
        message: z.object({
          refusal: z.string().nullish(),
          content: z
            .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
            .nullish(),
        }),
      }),
    ],
    z.unknown(),
  ),
  error: z.null().optional(),
});

/** A 200 can hold an error, no choice, HTML or nothing, so the body is not trusted to be what the SDK's types say. */
function replyOf(body: unknown): Reply {
  const usage = TokenUsage.safeParse(body).data?.usage;
  const tokens = usage && {
    input: usage.prompt_tokens,
    output: usage.completion_tokens,
    cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
  };
  const choice = Completion.safeParse(body).data?.choices[0];
  if (!choice || choice.finish_reason === "error")
    return {
      ok: false,
      reason: "provider_error",
      ran: tokens && { tokens },
      complaint: { status: 200, message: "The answer is no chat completion." },
    };
  const { content, refusal } = choice.message;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  if (refusal || choice.finish_reason === "content_filter" || blocks.some(({ type }) => type === "refusal"))
    return { ok: false, reason: "refusal", ran: { tokens } };
  if (choice.finish_reason === "length") return { ok: false, reason: "truncated", ran: { tokens } };
  const text = blocks.map((block) => (block.type === "text" ? (block.text ?? "") : "")).join("");
  return text.trim() ? { ok: true, text, tokens } : { ok: false, reason: "provider_error", ran: { tokens } };
}

const OUT_OF_MONEY =
  /insufficient_quota|credit_balance_exhausted|_spend_limit_exceeded|organization_usage_limit_exceeded/;

function reasonOf({ status = 500, code, type, message }: APIError): FailureReason {
  if (status === 402 || OUT_OF_MONEY.test(`${code} ${type}`)) return "quota_exhausted";
  if (status === 429) return "rate_limited";
  if (status === 401 || status === 403) return "unauthorized";
  if (code === "content_filter") return "refusal";
  if (/context.(?:length|size|window)/i.test(`${code} ${type} ${message}`)) return "context_overflow";
  return status >= 500 || status === 408 ? "provider_error" : "bad_request";
}

const asName = (text: unknown): string | undefined =>
  typeof text === "string" && /^[a-z]{1,20}(?:[._][a-z]{1,20}){0,5}$/.test(text) ? text : undefined;

function failureOf(error: unknown): Reply {
  if (error instanceof APIConnectionError) return { ok: false, reason: "unreachable" };
  if (!(error instanceof APIError)) return { ok: false, reason: "provider_error" };
  const { status = 500, code, param, message, headers } = error;
  const reason = reasonOf(error);
  return {
    ok: false,
    reason,
    retry_after_ms: ["rate_limited", "provider_error", "bad_request"].includes(reason)
      ? retryAfterMs(headers)
      : undefined,
    complaint: { status, code: asName(code), param: asName(param), message },
  };
}

function responseFormat(
  { output_mode }: EndpointSettings,
  schema: JsonObject | undefined,
): OpenAI.ChatCompletionCreateParams["response_format"] {
  if (output_mode === "prompt") return undefined;
  if (output_mode === "json_object") return { type: "json_object" };
  return schema && { type: "json_schema", json_schema: { name: "answer", strict: true, schema } };
}

export function createEndpoint(
  model: string,
  settings: EndpointSettings,
  baseURL: string,
  apiKey: string | undefined,
): Endpoint {
  // Left to itself the SDK would retry, and would send the ids and headers in the environment to any host.
  const inherited =
    process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm)?.map((name) => [name.trim(), null]) ?? [];
  const client = new OpenAI({
    baseURL,
    apiKey: apiKey ?? "none",
    adminAPIKey: null,
    organization: null,
    project: settings.project ?? null,
    defaultHeaders: { ...Object.fromEntries(inherited), ...settings.extra_headers },
    maxRetries: 0,
    timeout: settings.timeout_ms + 1000,
    logLevel: "off",
    fetchOptions: { redirect: "manual" },
  });
  return {
    model,
    settings,
    async send({ messages, schema }, signal) {
      // The SDK's own timeout ends with the headers. A signal covers a stalled body too.
      const timeout = AbortSignal.timeout(settings.timeout_ms);
      const body = {
        model,
        messages,
        response_format: responseFormat(settings, schema),
        [settings.max_tokens_field]: settings.max_output_tokens,
        ...settings.extra_body,
      };
      try {
        return replyOf(await client.chat.completions.create(body, { signal: AbortSignal.any([signal, timeout]) }));
      } catch (error) {
        if (signal.aborted || timeout.aborted) return { ok: false, reason: signal.aborted ? "deadline" : "timeout" };
        return failureOf(error);
      }
    },
  };
}
