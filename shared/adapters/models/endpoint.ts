import { APIConnectionError, APIError, OpenAI } from "openai";
import type { JsonObject } from "../../basics/json.ts";
import type { FailureReason } from "../../domain/failure.ts";
import { MODEL_ANSWER_BYTES } from "../../domain/limits.ts";
import type { Complaint } from "../../domain/ports/model.ts";
import type { EndpointSettings } from "../../policy/policy-file.ts";
import { replyOf } from "./completion.ts";
import { failureOf } from "./provider-errors.ts";

export interface Prompt {
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  /** Absent when the reply's shape is not ours to set. */
  schema?: JsonObject;
}

export interface Tokens {
  input: number;
  output: number;
  /** Of the input, those that were read from the provider's cache, and those that were written to it. */
  cached: number;
  cache_written?: number;
}

export type Reply =
  | { ok: true; text: string; tokens: Tokens | undefined }
  | {
      ok: false;
      reason: FailureReason;
      /** Present when the model ran or may have, so that it is paid for. */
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

class AnswerTooLong extends Error {}

/** Breaks off an answer that passes the limit, as one from a model that never stops does. */
async function boundedFetch(...request: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(...request);
  let bytes = 0;
  const counter = new TransformStream<Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > MODEL_ANSWER_BYTES) throw new AnswerTooLong();
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}

/** Gemini wraps its error in a list, where the SDK would not find it. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, Array.isArray(body) ? body[0] : body, message, headers);
  }
}

function failureThrown(thrown: unknown): Reply {
  if (thrown instanceof AnswerTooLong) return { ok: false, reason: "truncated", ran: { tokens: undefined } };
  if (thrown instanceof APIConnectionError) return { ok: false, reason: "unreachable" };
  if (!(thrown instanceof APIError)) return { ok: false, reason: "provider_error" };
  const { status = 500, error, message, headers } = thrown;
  return failureOf({ status, error, message, headers });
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
  const client = new Client({
    baseURL,
    apiKey: apiKey ?? "none",
    adminAPIKey: null,
    organization: null,
    project: settings.project ?? null,
    defaultHeaders: { ...Object.fromEntries(inherited), ...settings.extra_headers },
    maxRetries: 0,
    timeout: settings.timeout_ms + 1000,
    logLevel: "off",
    fetch: boundedFetch,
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
        // The provider may go on with a request that was dropped, and charge for it.
        if (signal.aborted || timeout.aborted)
          return { ok: false, reason: signal.aborted ? "deadline" : "timeout", ran: { tokens: undefined } };
        return failureThrown(error);
      }
    },
  };
}
