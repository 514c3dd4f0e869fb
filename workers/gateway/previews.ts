import { hashOf } from "../../shared/basics/hash.ts";
import { isObject } from "../../shared/basics/json.ts";
import { MINUTE_MS } from "../../shared/basics/time.ts";
import { ChatRequest, PreviewOptions } from "../../shared/domain/chat.ts";
import type { Counters } from "../../shared/domain/ports/counters.ts";
import { inputReader } from "../../shared/domain/read-input.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import { heldFor } from "../../shared/domain/release.ts";
import type { Check } from "../../shared/domain/submission.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import type { CurrentConfig } from "../../shared/policy/edits.ts";
import type { PolicyFile } from "../../shared/policy/policy-file.ts";
import type { Pipeline } from "../../shared/runtime/pipeline.ts";
import type { Metrics } from "../../shared/runtime/telemetry/metrics.ts";
import type { Caller } from "./access.ts";
export const PreviewRequest = ChatRequest.extend(PreviewOptions.shape);

export interface PreviewPorts {
  pipeline: Pick<Pipeline, "acceptCheck" | "preview">;
  currentConfig: CurrentConfig;
  /** In this process's memory, since a preview writes nothing to Redis. */
  counters: Counters;
  metrics: Pick<Metrics, "previewed">;
}

/** Gives a verdict that approves nothing and is not kept. Throws a Refusal past the rate limit. */
export type Preview = (input: unknown, caller: Caller) => Promise<Verdict>;

/** Previews share one thread, so more than these would only wait. */
const MOST_AT_ONCE = 100;

const readOptions = inputReader(PreviewOptions, "invalid_request");

const tooMany = (detail: string, retry_after_seconds: number): Refusal =>
  new Refusal(429, "too_many_previews", `${detail} Try again after Retry-After.`, { retry_after_seconds });

export function createPreview({ pipeline, currentConfig, counters, metrics }: PreviewPorts): Preview {
  let running = 0;

  async function count(token: string, limit: keyof PolicyFile["previews"], { policy }: Config): Promise<void> {
    const now = Date.now();
    const left_ms = MINUTE_MS - (now % MINUTE_MS);
    if ((await counters.add(`${limit} ${hashOf(token)}`, 1, left_ms)) > policy.previews[limit])
      throw tooMany(`This key has used up previews.${limit}.`, Math.ceil(left_ms / 1000));
  }

  return async (input, { token, panel, allow }) => {
    const config = await currentConfig();
    await count(token, "per_minute", config);
    const { partial: isPartial, use_model: wish, ...request } = isObject(input) ? input : {};
    const { partial, use_model = !partial } = readOptions({ partial: isPartial, use_model: wish });
    const given = isObject(input) ? request : input;
    const accepted = pipeline.acceptCheck(panel ? panel.requestOf(given) : given, config);
    allow(accepted.request.profile ?? "default");
    const usesModel = use_model && config.environment.DRAFTGATE_MODEL !== undefined;
    if (usesModel) await count(token, "with_model_per_minute", config);
    if (running >= MOST_AT_ONCE) throw tooMany("Too many previews are waiting.", 1);
    const check: Check = { ...accepted, id: accepted.id.replace("chk", "prv"), ...(partial && { is_partial: true }) };
    running++;
    const verdict = await pipeline.preview(check, config, usesModel).finally(() => running--);
    metrics.previewed((Date.now() - check.received_at) / 1000);
    return heldFor(messageOf("route.preview"), verdict);
  };
}
