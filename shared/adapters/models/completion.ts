import { z } from "zod";
import { valueAt } from "../../basics/json.ts";
import type { Reply, Tokens } from "./endpoint.ts";
import { failureOf } from "./provider-errors.ts";

const Count = z.number().min(0);
const TokenUsage = z.object({
  usage: z.object({
    prompt_tokens: Count,
    completion_tokens: Count,
    total_tokens: Count.catch(0),
    prompt_tokens_details: z
      .object({ cached_tokens: Count.catch(0), cache_write_tokens: Count.catch(0) })
      .optional()
      .catch(undefined),
  }),
});

function tokensOf(body: unknown): Tokens | undefined {
  const usage = TokenUsage.safeParse(body).data?.usage;
  return (
    usage && {
      input: usage.prompt_tokens,
      // Gemini counts a model's thinking only in the total, and charges for it as output.
      output: Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens),
      cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
      cache_written: usage.prompt_tokens_details?.cache_write_tokens,
    }
  );
}

/** OpenRouter puts an error that came after its headers into the 200, with the status as its code. */
const LateError = z.looseObject({ code: z.coerce.number().int().min(400).max(599), message: z.string().catch("") });

function failureIn(body: unknown): Reply & { ok: false } {
  const error = LateError.safeParse(valueAt(body, ["error"]) ?? valueAt(body, ["choices", "0", "error"])).data;
  return error
    ? failureOf({ status: error.code, error, message: error.message })
    : { ok: false, reason: "provider_error", complaint: { status: 200, message: "The answer is no chat completion." } };
}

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
export function replyOf(body: unknown): Reply {
  const tokens = tokensOf(body);
  const choice = Completion.safeParse(body).data?.choices[0];
  if (!choice || choice.finish_reason === "error") return { ...failureIn(body), ran: tokens && { tokens } };
  const { content, refusal } = choice.message;
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  if (refusal || choice.finish_reason === "content_filter" || blocks.some(({ type }) => type === "refusal"))
    return { ok: false, reason: "refusal", ran: { tokens } };
  if (choice.finish_reason === "length") return { ok: false, reason: "truncated", ran: { tokens } };
  const text = blocks.map((block) => (block.type === "text" ? (block.text ?? "") : "")).join("");
  return text.trim() ? { ok: true, text, tokens } : { ok: false, reason: "provider_error", ran: { tokens } };
}
