import type { GroundingOutput, ScorerOutput } from "../../shared/domain/stage-outputs.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";

/* Each factor says how much of the trust in a draft is left. They set an order, and are not fitted probabilities. */
const BY_JUDGE = { primary: 1, fallback: 0.85, builtin: 0.7 };
const BY_TIER = { low: 1, medium: 0.85, high: 0.7 };
const FOR_EACH_CLEARED = 0.96;
const ON_THE_MODELS_WORD_ALONE = 0.6;

/** How much of grounding's risk still counts once a model has read the claims. */
const RISK_AFTER_A_MODEL = 0.25;

function trustIn(tier: Verdict["risk"]["tier"], groundingRisk: number, scorer: ScorerOutput | undefined): number {
  if (!scorer || scorer.scored_by === "builtin") return BY_JUDGE.builtin * (1 - groundingRisk);
  const isUnverified = scorer.cautions.length > 0 || scorer.cleared.some(({ is_grave }) => is_grave);
  return (
    BY_JUDGE[scorer.scored_by] *
    (1 - RISK_AFTER_A_MODEL * groundingRisk) *
    BY_TIER[tier] *
    FOR_EACH_CLEARED ** scorer.cleared.length *
    (isUnverified ? ON_THE_MODELS_WORD_ALONE : 1)
  );
}

/** A `send` lies between 0.5 and 1, and every other decision below. */
export function confidenceOf(
  { decision, score, risk }: Pick<Verdict, "decision" | "score" | "risk">,
  grounding: GroundingOutput | undefined,
  scorer: ScorerOutput | undefined,
): number {
  const trust = (trustIn(risk.tier, grounding?.risk ?? 1, scorer) * score) / 100;
  const [least, most] = decision === "send" ? [0.5, 1] : decision === "edit" ? [0.25, 0.49] : [0, 0.24];
  return Math.round((least + (most - least) * trust) * 10_000) / 10_000;
}
