import { parseJson, valueAt } from "../../shared/basics/json.ts";
import { retryAfterMs } from "../../shared/basics/retry-after.ts";
import { DELIVERY } from "../../shared/domain/topology.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import { chatRefusal } from "./chats.ts";
import type { Lane } from "./lanes.ts";

export interface Message {
  url: string;
  headers: Record<string, string>;
  body: string;
  lane: Lane;
  isChat?: true;
}

/** How one try ended. `failure` holds nothing of the URL, and of what the receiver said only a chat's name for its error. */
export interface Attempt {
  failure?: string;
  /** Another try cannot succeed. */
  isFinal?: boolean;
  retry_after_ms?: number;
}

const LONGEST_ANSWER = 2000;

async function startOf(response: Response): Promise<string> {
  let text = "";
  for await (const chunk of response.body ?? []) {
    text += Buffer.from(chunk).toString();
    if (text.length > LONGEST_ANSWER) break;
  }
  return text;
}

/** Exactly one request. A redirect is a failure, since it could lead off the allow-list. */
export async function post({ url, headers, body, isChat }: Message): Promise<Attempt> {
  const signal = AbortSignal.timeout(DELIVERY.timeout_ms);
  const options = { method: "POST", headers: { "content-type": "application/json", ...headers }, body, signal };
  const response = await fetch(url, { ...options, redirect: "manual" }).catch((error: Error) => error);
  if (!(response instanceof Response)) {
    const { code = "no answer" } = describeError(response.cause);
    return {
      failure: signal.aborted ? "The receiver did not answer in time." : `The receiver could not be reached (${code}).`,
    };
  }
  if (response.ok) {
    await response.body?.cancel().catch(() => {});
    return {};
  }
  const { status } = response;
  const answer = await startOf(response).catch(() => "");
  // n8n answers 409 both before its execution has begun to wait ("running already") and after it has ended.
  if (status === 409 && /finished (?:already|with error)/i.test(answer))
    return { failure: "The n8n execution has already finished.", isFinal: true };
  const telegramSeconds = Number(valueAt(parseJson(answer), ["parameters", "retry_after"]));
  return (
    (isChat && chatRefusal(status, answer)) || {
      failure: `The receiver answered ${status}.`,
      isFinal: status === 410,
      retry_after_ms: retryAfterMs(response.headers) ?? (telegramSeconds * 1000 || undefined),
    }
  );
}
