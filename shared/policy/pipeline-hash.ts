import { hashOf } from "../basics/hash.ts";
import { once } from "../basics/once.ts";
import type { Profile } from "../domain/profile.ts";
import type { Stamp, Stamps } from "../domain/submission.ts";
import type { StageName } from "../domain/topology.ts";
import { hashOfCode } from "./code-hash.ts";
import type { Config } from "./config.ts";
import type { EndpointSettings } from "./policy-file.ts";
import type { Prompts } from "./prompts.ts";

type Deployment = Pick<Config, "policy" | "environment">;

const codeHash = once(hashOfCode);

const judgingPart = (settings: EndpointSettings): unknown[] => [
  settings.base_url,
  settings.output_mode,
  settings.max_output_tokens,
  settings.context_tokens,
  settings.extra_body,
];

/** The deployment's own settings by which a stage judges. The other stages have none. */
const SETUPS: Partial<Record<StageName, (deployment: Deployment) => unknown>> = {
  context: ({ policy }) => policy.context.endpoints,
  grounding: ({ policy, environment }) => [policy.grounding, environment.DRAFTGATE_LOCAL_MODEL],
  scorer: ({ policy: { models }, environment: { DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL, OPENAI_BASE_URL } }) =>
    DRAFTGATE_MODEL && [
      DRAFTGATE_MODEL,
      DRAFTGATE_FALLBACK_MODEL,
      models.primary.base_url ?? OPENAI_BASE_URL,
      ...[models.primary, models.fallback].map(judgingPart),
    ],
};

export const stampOf = (stage: StageName, deployment: Deployment): Stamp => ({
  code: codeHash().slice(0, 12),
  setup: hashOf(SETUPS[stage]?.(deployment)).slice(0, 12),
});

/**
 * A hash of all that decides which of a profile's drafts may be auto-sent: its settings, the prompts, the judging code
 * and the models. A certificate is bound to it. Leaving shadow mode, or a new article, destination or rate limit, does not change
 * it. `stamps` has one for each stage.
 */
export function pipelineHash(
  { shadow: _shadow, review: _review, ticket_space: _space, uploads: _uploads, auto_send, ...profile }: Profile,
  prompts: Prompts,
  stamps: Stamps,
): string {
  return hashOf([profile, auto_send.tiers, auto_send.scored_by, prompts, stamps]).slice(0, 16);
}
