import { type FailureReason, resultOf } from "../../shared/domain/failure.ts";
import { isBlockedByProof } from "../../shared/domain/issue.ts";
import { noUsage } from "../../shared/domain/ports/model.ts";
import { TOPOLOGY } from "../../shared/domain/topology.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import type { Config } from "../../shared/policy/config.ts";
import { ticketOf } from "../../shared/reading/ticket/ticket.ts";
import type { StageInput } from "../../shared/runtime/stage.ts";

/** Set whenever a configured model gave no answer, unless a proof had already blocked the draft. */
function fallbackReason(
  { rules, scorer, grounding }: StageInput<"router">,
  { environment }: Config,
): FailureReason | null {
  const found = [rules, grounding].flatMap((outcome) => (outcome.ok ? outcome.value.issues : []));
  if (!environment.DRAFTGATE_MODEL || isBlockedByProof(found)) return null;
  return scorer.ok ? scorer.value.fallback_reason : scorer.reason;
}

/** Versions, counts and codes. It holds no text of the customer's or the draft's. */
export function auditOf(input: StageInput<"router">, config: Config, auto_send_eligible: boolean): Verdict["audit"] {
  const profile = config.profileOrDefault(input.check.request.profile);
  const { check, context, scorer } = input;
  const fallback_reason = fallbackReason(input, config);
  // A scorer that failed may have asked the model first.
  const { usage = { ...noUsage(), cost_usd: fallback_reason ? null : 0 }, cleared = [] } = resultOf(scorer) ?? {};
  const failed = TOPOLOGY.router.needs.flatMap((stage) => {
    const outcome = input[stage];
    return outcome.ok ? [] : [[stage, outcome.reason]];
  });
  return {
    trace_id: check.trace_id,
    input_hash: check.input_hash,
    prompt_version: `judge@${config.prompts.judge.version}`,
    draft_prompt_version: check.request.prompt_version ?? null,
    policy_version: config.version,
    pipeline_hash: config.pipelineHash(profile, check.stamps),
    auto_send_eligible,
    needs_certificate: profile.auto_send.require_certificate || cleared.some(({ is_grave }) => is_grave),
    profile: profile.name,
    revision_of: check.revises,
    language: resultOf(context)?.draft_language ?? "unknown",
    model: resultOf(scorer)?.model ?? "builtin",
    sources: ticketOf(check.request, resultOf(context)?.loaded).sources.map(({ source_id }) => source_id),
    cost_usd: usage.cost_usd === null ? null : Number(usage.cost_usd.toFixed(8)),
    tokens: { input: usage.input_tokens, output: usage.output_tokens },
    model_requests: usage.requests,
    fallback_reason,
    validation_errors: usage.validation_errors,
    failed_stages: Object.fromEntries(failed),
  };
}
