import { isObject, mapStrings, parseJson } from "../../basics/json.ts";
import type { ChatMessage, ChatRequest } from "../../domain/chat.ts";
import type { Source, Turn } from "../../domain/check-request.ts";
import { InputError } from "../../domain/input-error.ts";
import { actionsIn } from "./actions.ts";
import { questionAfter } from "./question.ts";
import { recordFrom, TOOLS_TEXT } from "./records.ts";

const PART_TYPES = ["text", "input_text", "output_text", "refusal", "image_url", "input_audio", "file"];

const isParts = (content: unknown): content is { type: string; text?: unknown }[] =>
  Array.isArray(content) && content.length > 0 && content.every((part) => PART_TYPES.includes(part?.type));

/** A part that is no text is named, so that a message with only a picture is not empty. */
function textIn({ role, content }: ChatMessage): string {
  if (!isParts(content))
    return typeof content === "object" && content ? JSON.stringify(content) : String(content ?? "");
  const named = (type: string): string => (role === "user" ? `[Attached: ${type.replace(/^input_|_url$/, "")}]` : "");
  return content.map(({ type, text }) => (typeof text === "string" ? text : named(type))).join("\n");
}

interface Call {
  name: string;
  arguments?: unknown;
}

const MOST_WORDS_IN_A_VALUE = 8;

const isProse = (value: string): boolean => value.split(" ", MOST_WORDS_IN_A_VALUE + 1).length > MOST_WORDS_IN_A_VALUE;

/**
 * A result that is JSON becomes a record, and free text becomes an ordinary source. The model wrote the arguments, so
 * they are evidence only for a call that changed something and did not fail, and their prose never is.
 */
function sourceOf({ name, arguments: given }: Call, text: string, number: number): Source {
  const data = parseJson(text);
  const result = typeof data === "boolean" ? { success: data } : data;
  if (typeof result !== "object" || !result) return { source_id: `${TOOLS_TEXT}${name}:${number}`, text };
  const source_id = `tool:${name}:${number}`;
  const sourceWith = (record: object): Source => ({ source_id, text: JSON.stringify(record) });
  const [action] = actionsIn(recordFrom({ tool: name, result }, source_id));
  // What was looked up stands under the tool's name, which says whose status a "status" is.
  if (!action) return sourceWith({ [name]: result });
  if (action.progress === "failed") return sourceWith({ tool: name, success: false, result });
  const input = mapStrings(typeof given === "string" ? parseJson(given) : given, (value) =>
    isProse(value) ? "" : value,
  );
  return sourceWith({ ...(isObject(result) ? result : { result }), tool: name, arguments: input });
}

function toolResultsIn(messages: ChatMessage[]): Source[] {
  const calls = new Map<string | undefined, Call>();
  const sources: Source[] = [];
  for (const message of messages) {
    const { role, name = "unnamed", tool_call_id, tool_calls = [], function_call } = message;
    for (const call of tool_calls) calls.set(call.id, call.function ?? call.custom ?? { name });
    if (function_call) calls.set(undefined, function_call);
    if (role !== "tool" && role !== "function") continue;
    sources.push(sourceOf(calls.get(tool_call_id) ?? { name }, textIn(message), sources.length + 1));
  }
  return sources.filter(({ text }) => text.trim());
}

/**
 * The same request with its chat spelled out in the other fields. What the assistant has said since the customer last
 * wrote is left out of the history, since a draft must not bear itself out.
 */
export function withoutChat({ messages = [], ...request }: ChatRequest): Omit<ChatRequest, "messages"> {
  const textsOf = (some: ChatMessage[], ...roles: ChatMessage["role"][]): string[] =>
    some.flatMap((message) => (roles.includes(message.role) && textIn(message).trim() ? [textIn(message)] : []));
  const asked = messages.findLastIndex(({ role }) => role === "user") + 1;
  const draft_reply = request.draft_reply ?? textsOf(messages.slice(asked), "assistant").at(-1);
  if (draft_reply === undefined)
    throw new InputError(
      "invalid_request",
      "draft_reply is missing, and messages has no assistant's text after the customer's last message. Give one of the two.",
    );
  const turns = messages
    .slice(0, asked)
    .flatMap((message) =>
      textsOf([message], "user", "assistant").map(
        (text): Turn => ({ role: message.role === "user" ? "customer" : "agent", text }),
      ),
    );
  const earlier = [...(request.history ?? []), ...turns];
  return {
    ...request,
    draft_reply,
    ...(request.customer_message ? { history: earlier } : questionAfter(earlier)),
    system_prompt:
      [request.system_prompt ?? [], textsOf(messages, "system", "developer")].flat().join("\n\n") || undefined,
    retrieved_sources: [...(request.retrieved_sources ?? []), ...toolResultsIn(messages)],
  };
}
