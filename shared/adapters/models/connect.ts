import { InputError } from "../../domain/input-error.ts";
import type { Counters } from "../../domain/ports/counters.ts";
import type { Meter } from "../../domain/ports/meter.ts";
import type { Model } from "../../domain/ports/model.ts";
import type { Config } from "../../policy/config.ts";
import { createEndpoint } from "./endpoint.ts";
import { createFallbackChain, type ModelChoice } from "./fallback-chain.ts";
import { createGuard } from "./guard.ts";
import { costOf } from "./price.ts";
import type { RecordedReplies } from "./recorded-replies.ts";

const OPENAI = "https://api.openai.com/v1";

/** The configured models, or undefined when there is none. */
export function connectModel(
  config: Config,
  counters: Counters,
  meter: Meter,
  recordings?: RecordedReplies,
): Model | undefined {
  const { DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL, OPENAI_API_KEY, OPENAI_BASE_URL } = config.environment;
  if (!DRAFTGATE_MODEL) return undefined;
  const { models } = config.policy;
  const ownKey = (role: "primary" | "fallback"): string | undefined => {
    const name = models[role].api_key_env;
    return name && config.variable(name, `models.${role}.api_key_env`);
  };
  const primary = {
    url: models.primary.base_url ?? OPENAI_BASE_URL ?? OPENAI,
    key: ownKey("primary") ?? OPENAI_API_KEY,
  };
  if (primary.url === OPENAI && !primary.key)
    throw new InputError(
      "invalid_config",
      "DRAFTGATE_MODEL is set, so set OPENAI_API_KEY too, or OPENAI_BASE_URL for a server that needs no key.",
    );
  // The primary's key never goes to another host.
  const fallback = models.fallback.base_url
    ? { url: models.fallback.base_url, key: ownKey("fallback") }
    : { url: primary.url, key: ownKey("fallback") ?? primary.key };

  const choice = (role: "primary" | "fallback", model: string, { url, key }: typeof primary): ModelChoice => {
    const endpoint = createEndpoint(model, models[role], url, key);
    if (models.daily_cap_usd && costOf(endpoint, { input: 1, output: 1, cached: 0 }) === undefined)
      throw new InputError(
        "invalid_config",
        `models.daily_cap_usd cannot count ${model}, whose price is not known. Set models.${role}.price, with zeros for a free model.`,
      );
    return { endpoint, recordings, guard: createGuard(`${role}:${model}`, endpoint, models, counters) };
  };
  const others = DRAFTGATE_FALLBACK_MODEL ? [choice("fallback", DRAFTGATE_FALLBACK_MODEL, fallback)] : [];
  return createFallbackChain(
    [choice("primary", DRAFTGATE_MODEL, primary), ...others],
    config.prompts.repair.system,
    meter,
  );
}
