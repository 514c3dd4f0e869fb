import { mapStrings } from "../../shared/basics/json.ts";
import { type FailureReason, resultOf } from "../../shared/domain/failure.ts";
import { CRITERIA } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { AggregatorOutput, RouterOutput } from "../../shared/domain/stage-outputs.ts";
import type { Check } from "../../shared/domain/submission.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { because } from "../../shared/domain/verdict.ts";
import { hasFallenBack } from "../../shared/evaluation/counts.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { findInData } from "../../shared/reading/sensitive/find.ts";
import { holdsFiller, scrubber } from "../../shared/reading/sensitive/scrub.ts";
import type { StageInput, TextWork } from "../../shared/runtime/stage.ts";
import { auditOf } from "./audit.ts";
import { redact } from "./redact.ts";
import { routeOf, SHADOW_MODE, whyNotEligible } from "./route.ts";

function unjudged(stage: string, reason: FailureReason, { weights }: Profile): AggregatorOutput {
  const criteria = Object.fromEntries(
    CRITERIA.map((criterion) => [criterion, { score: 0, weight: weights[criterion] }]),
  ) as Verdict["criteria"];
  return {
    decision: "review",
    reasons: [messageOf("route.stage_failed", { stage, reason })],
    specialist: null,
    score: 0,
    criteria,
    confidence: 0,
    issues: [],
    cleared: [],
    risk: { topic: "low_risk", tier: "high" },
    suggested_revision: null,
    missing_information: [],
  };
}

/** The least risk of a draft with a claim that a model faulted, and how much of the guess stays when it faulted none. */
const RISK_AFTER_A_MODEL = { faulted: 0.9, kept: 0.1 };

/** What grounding found, or the model's reading of the claims where there is one. */
function groundingOf({ grounding, scorer }: StageInput<"router">): Verdict["grounding"] {
  const { risk = 1, source_coverage = null, claims = [] } = resultOf(grounding) ?? {};
  const read = resultOf(scorer)?.claims;
  if (!read) return { risk, source_coverage, claims };
  const supported = read.filter(({ status }) => status === "supported").length;
  const round = (share: number): number => Number(share.toFixed(4));
  return {
    risk: supported < read.length ? Math.max(risk, RISK_AFTER_A_MODEL.faulted) : round(risk * RISK_AFTER_A_MODEL.kept),
    source_coverage: read.length > 0 ? round(supported / read.length) : null,
    claims: read,
  };
}

function verdictOf(
  input: StageInput<"router">,
  { reasons: _reasons, specialist: _team, ...aggregate }: AggregatorOutput,
  route: Verdict["route"],
  config: Config,
  isEligible = false,
): Verdict {
  const { check, context, scorer } = input;
  const safe_to_send = route.action === "auto_send";
  return {
    schema_version: "1.0",
    check_id: check.id,
    ticket_id: check.request.ticket_id ?? null,
    status: "done",
    safe_to_send,
    approved_text: safe_to_send ? check.request.draft_reply : null,
    replayed: false,
    ...aggregate,
    revised: null,
    grounding: groundingOf(input),
    route,
    warnings: [
      ...new Set([
        ...(config.profileOrDefault(check.request.profile).shadow ? [textOf(SHADOW_MODE)] : []),
        ...check.warnings,
        ...[resultOf(context), resultOf(scorer)].flatMap((output) => output?.warnings ?? []),
      ]),
    ],
    metadata: check.request.metadata,
    audit: auditOf(input, config, isEligible),
  };
}

/** Finds secrets for itself, since the rules stage may have given no result. */
export const router: TextWork<StageInput<"router">, RouterOutput> = (input, { config }) => {
  const { check, context, aggregator } = input;
  const profile = config.profileOrDefault(check.request.profile);
  const texts = { request: check.request, loaded: resultOf(context)?.loaded ?? {} };
  const known = findInData([texts, check.warnings], profile.allow.values);
  const stored = mapStrings(texts, scrubber(known));
  const aggregate = aggregator.ok ? aggregator.value : unjudged("aggregator", aggregator.reason, profile);
  const isIntact = stored.request.draft_reply === check.request.draft_reply && !holdsFiller(check.request.draft_reply);
  const ineligible = whyNotEligible(input, profile, isIntact);
  const verdict = redact(
    verdictOf(
      input,
      aggregate,
      routeOf(aggregate, profile, ineligible),
      config,
      aggregate.decision === "send" && ineligible.length === 0,
    ),
    stored.request.draft_reply,
    known,
    profile.allow.values,
  );
  const isOneOff =
    check.is_overdue ||
    check.is_mixed ||
    verdict.audit.pipeline_hash !== config.pipelineHash(profile) ||
    hasFallenBack(verdict.audit);
  return { verdict, stored, repeatable: !isOneOff && !resultOf(context)?.used_endpoints };
};

/** The verdict when the router itself fails. Nothing has been scrubbed, so none of the request is kept or shown. */
export function lastResort(check: Check, reason: FailureReason, config: Config): RouterOutput {
  const failed = { ok: false, reason } as const;
  const input = {
    check: { ...check, request: { draft_reply: "", profile: check.request.profile }, warnings: [] },
    context: failed,
    rules: failed,
    scorer: failed,
    grounding: failed,
    aggregator: failed,
  };
  const aggregate = unjudged("router", reason, config.profileOrDefault(check.request.profile));
  const verdict = verdictOf(
    input,
    aggregate,
    { action: "human_review", team: "qa", ...because(aggregate.reasons) },
    config,
  );
  return {
    verdict: { ...verdict, audit: { ...verdict.audit, failed_stages: { router: reason } } },
    stored: {},
    repeatable: false,
  };
}
