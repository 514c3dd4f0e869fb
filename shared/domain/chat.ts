import { z } from "zod";
import { CheckRequest, Name } from "./check-request.ts";

const FunctionCall = z.object({ name: Name, arguments: z.unknown().optional() });

/** One message in the form of OpenAI's Chat Completions. Other fields, such as `refusal`, are dropped. */
export const ChatMessage = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool", "function"]),
  content: z.unknown().optional().describe("Text, or a list of parts. A tool's result may also be data."),
  name: Name.optional(),
  tool_call_id: Name.optional(),
  tool_calls: z
    .array(
      z.object({
        id: Name.optional(),
        type: Name.optional(),
        function: FunctionCall.optional(),
        custom: z.object({ name: Name }).optional(),
      }),
    )
    .optional(),
  function_call: FunctionCall.optional(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

/** A check request that gives its ticket as a chat. */
export const ChatRequest = CheckRequest.extend({
  draft_reply: CheckRequest.shape.draft_reply
    .optional()
    .describe("The reply to check. With messages it may be left out, and the last assistant message is the draft."),
  messages: z
    .array(ChatMessage)
    .optional()
    .describe("The chat with its tool calls, in place of customer_message and history."),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

export const PreviewOptions = z.object({
  partial: z.boolean().default(false).describe("The draft is still being written, so omissions are no faults."),
  use_model: z.boolean().optional().describe("Whether to ask the model. By default only a whole draft is put to it."),
});
export type PreviewOptions = z.infer<typeof PreviewOptions>;
