import { randomUUID } from "node:crypto";
import { hashOf } from "../basics/hash.ts";
import { isObject } from "../basics/json.ts";
import { HOUR_MS } from "../basics/time.ts";
import { ChatRequest } from "../domain/chat.ts";
import { type CallbackOn, CheckRequest } from "../domain/check-request.ts";
import { requestReader } from "../domain/read-input.ts";
import type { Check, Submission } from "../domain/submission.ts";
import type { Config } from "../policy/config.ts";
import { withoutChat } from "../reading/ticket/chat.ts";

const BULK_DEADLINE_MS = HOUR_MS;

interface Keyed {
  idempotency_key?: string;
  request_id?: string;
  callback_url?: string;
  callback_on?: CallbackOn;
  priority?: "live" | "bulk";
}

export const keyOf = ({ idempotency_key, request_id }: Keyed): string | undefined => idempotency_key ?? request_id;

/** Gives a request its ids and its deadline. The hash leaves out the key, which names a request and is no part of it. */
export function submissionOf<R extends Keyed>(
  prefix: "chk" | "val",
  { request, warnings }: { request: R; warnings: string[] },
  config: Config,
): Submission<R> {
  const { idempotency_key: _key, request_id: _id, ...content } = request;
  const received_at = Date.now();
  return {
    id: `${prefix}_${randomUUID().replaceAll("-", "")}`,
    trace_id: randomUUID().replaceAll("-", ""),
    input_hash: `sha256:${hashOf(content)}`,
    request: { ...request, callback_url: undefined },
    callback: request.callback_url ? { url: request.callback_url, on: request.callback_on ?? "verdict" } : undefined,
    warnings,
    policy_version: config.version,
    received_at,
    deadline_at:
      received_at + (request.priority === "bulk" ? BULK_DEADLINE_MS : config.environment.DRAFTGATE_DEADLINE_MS),
  };
}

const readRequest = requestReader(CheckRequest);
const readChatRequest = requestReader(ChatRequest);

function readCheck(input: unknown): { request: CheckRequest; warnings: string[] } {
  if (!isObject(input) || !("messages" in input)) return readRequest(input);
  const { request, warnings } = readChatRequest(input);
  const { messages, ...rest } = request;
  // What the chat spells out must keep to the same limits.
  return { request: readRequest(messages ? withoutChat(request) : rest).request, warnings };
}

/** Throws an InputError for a request that cannot be checked. */
export function acceptCheck(input: unknown, config: Config): Check {
  const read = readCheck(input);
  config.profile(read.request.profile);
  return submissionOf("chk", read, config);
}
