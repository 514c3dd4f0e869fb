import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashOf } from "../basics/hash.ts";
import type { Profile } from "../domain/profile.ts";
import type { Config } from "./config.ts";
import { PACKAGE_FILE } from "./files.ts";
import type { EndpointSettings } from "./policy-file.ts";

/** The folders of built code that judge a draft. */
const JUDGING = [
  ...["context", "rules", "scorer", "grounding", "aggregator", "router"].map((role) => `workers/${role}`),
  "shared/reading",
];

let codeHash: string | undefined;

function hashOfCode(): string {
  const files = JUDGING.map((folder) => join(dirname(PACKAGE_FILE), "dist", folder)).flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".js"))
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8")),
  );
  return hashOf(files);
}

const judgingPart = ({ output_mode, max_output_tokens, context_tokens, extra_body }: EndpointSettings): unknown[] => [
  output_mode,
  max_output_tokens,
  context_tokens,
  extra_body,
];

/**
 * A hash of all that decides which of a profile's drafts may be auto-sent: its settings, the prompts, the rules' code and
 * the models. A certificate is bound to it. Leaving shadow mode, or a new destination or rate limit, does not change it.
 */
export function pipelineHash(
  { shadow: _shadow, review: _review, auto_send, ...profile }: Profile,
  { policy, prompts, environment }: Pick<Config, "policy" | "prompts" | "environment">,
): string {
  codeHash ??= hashOfCode();
  const { DRAFTGATE_MODEL, DRAFTGATE_FALLBACK_MODEL, DRAFTGATE_LOCAL_MODEL } = environment;
  const models = [
    DRAFTGATE_MODEL,
    DRAFTGATE_FALLBACK_MODEL,
    DRAFTGATE_LOCAL_MODEL,
    ...[policy.models.primary, policy.models.fallback].map(judgingPart),
  ];
  return hashOf([
    profile,
    auto_send.tiers,
    auto_send.scored_by,
    policy.context,
    policy.grounding,
    prompts,
    models,
    codeHash,
  ]).slice(0, 16);
}
