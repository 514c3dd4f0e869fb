import { overlaps } from "../../shared/basics/span.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import { type Cleared, CRITERIA, type Issue, type Severity } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { AggregatorOutput, Risk, ScorerOutput } from "../../shared/domain/stage-outputs.ts";
import { TOPOLOGY } from "../../shared/domain/topology.ts";
import { type Decision, highestTier, type Verdict } from "../../shared/domain/verdict.ts";
import { worstFirst } from "../../shared/reading/ticket/draft.ts";
import type { Stage, StageInput } from "../../shared/runtime/stage.ts";
import { confidenceOf } from "./confidence.ts";

/** The points that one issue takes from its criterion's 100. */
const PENALTY: Record<Severity, number> = { low: 10, medium: 30, high: 60, critical: 100 };

/** Worst first. Where two stages found the same fault, the worse finding stays, and of equals the earlier stage's. */
function merge(issues: Issue[]): Issue[] {
  const isSame = (a: Issue, b: Issue): boolean =>
    a.stage !== b.stage && a.code === b.code && (!a.span || !b.span || overlaps(a.span, b.span));
  return issues
    .toSorted(worstFirst)
    .filter((issue, i, all) => !all.slice(0, i).some((earlier) => isSame(earlier, issue)));
}

/** Whatever the scorer says, only a suspicion is ever lifted. */
const isCleared = (issue: Issue, cleared: Cleared[]): boolean =>
  issue.basis === "suspicion" &&
  cleared.some(
    ({ stage, code, span, message }) =>
      stage === issue.stage && code === issue.code && message === issue.message && `${span}` === `${issue.span}`,
  );

/** The risk that the words gave, as the model's reading of the ticket corrects it. */
function riskOf(byWords: Risk | undefined, scorer: ScorerOutput | undefined): Omit<Risk, "floor"> {
  if (!byWords) return { topic: "low_risk", tier: "high", escalation: null };
  const isLifted = scorer?.cleared.some(({ code }) => code === "needs_specialist");
  const found = scorer?.specialist
    ? { team: scorer.specialist, trigger: `${scorer.specialist}, by the model's reading` }
    : null;
  const escalation = (isLifted ? null : byWords.escalation) ?? found;
  if (escalation) return { topic: escalation.team, tier: "high", escalation };
  return { topic: byWords.topic, tier: highestTier(scorer?.stakes ?? byWords.tier, byWords.floor), escalation };
}

function criteriaOf(issues: Issue[], { weights }: Profile): Verdict["criteria"] {
  const lost = (criterion: string): number =>
    issues.reduce((sum, issue) => sum + (issue.criterion === criterion ? PENALTY[issue.severity] : 0), 0);
  return Object.fromEntries(
    CRITERIA.map((criterion) => [criterion, { score: Math.max(0, 100 - lost(criterion)), weight: weights[criterion] }]),
  ) as Verdict["criteria"];
}

/** Every reason not to trust a clean result. */
function doubtsOf(input: StageInput<"aggregator">): string[] {
  const failed = TOPOLOGY.aggregator.needs.flatMap((stage) => {
    const outcome = input[stage];
    return outcome.ok ? [] : [`The ${stage} stage gave no result (${outcome.reason}).`];
  });
  const unloaded =
    resultOf(input.context)?.failed_required.map((name) => `The required context source "${name}" failed.`) ?? [];
  const overdue = input.check.is_overdue ? ["The check did not finish by its deadline."] : [];
  return [...failed, ...overdue, ...unloaded, ...(resultOf(input.scorer)?.doubts ?? [])];
}

export const aggregator: Stage<"aggregator"> = (input, { config }): AggregatorOutput => {
  const { request } = input.check;
  const profile = config.profile(request.profile);
  const [context, rules, scorer, grounding] = [
    resultOf(input.context),
    resultOf(input.rules),
    resultOf(input.scorer),
    resultOf(input.grounding),
  ];
  const cleared = scorer?.cleared ?? [];
  const issues = merge(
    [rules, grounding, scorer].flatMap((output) => output?.issues ?? []).filter((issue) => !isCleared(issue, cleared)),
  );
  const criteria = criteriaOf(issues, profile);
  const score = Math.round(Object.values(criteria).reduce((sum, { score, weight }) => sum + score * weight, 0) / 100);

  const authorsTeam = typeof request.author === "object" ? request.author.team?.trim().toLowerCase() : undefined;
  const { escalation: needed, ...risk } = riskOf(context?.risk, scorer);
  const escalation = needed?.team === authorsTeam ? undefined : needed;
  const found = (severity: Severity): string[] => {
    const codes = new Set(issues.filter((issue) => issue.severity === severity).map(({ code }) => code));
    return codes.size > 0 ? [`Issues of ${severity} severity: ${[...codes].join(", ")}.`] : [];
  };
  const under = (threshold: number): string[] => (score < threshold ? [`The score is under ${threshold}.`] : []);

  // The first line that has a reason decides.
  const table: [Decision, string[]][] = [
    ["block", found("critical")],
    ["escalate", escalation ? [`The ticket needs a specialist: ${escalation.trigger}.`] : []],
    ["review", [...found("high"), ...under(profile.thresholds.review_below), ...doubtsOf(input)]],
    ["edit", [...found("medium"), ...under(profile.thresholds.edit_below)]],
  ];
  const [decision, reasons] = table.find(([, given]) => given.length > 0) ?? ["send", ["No issue stands in the way."]];

  return {
    decision,
    reason: reasons.join(" "),
    specialist: escalation?.team ?? null,
    score,
    criteria,
    confidence: confidenceOf({ decision, score, risk }, grounding, scorer),
    issues,
    cleared,
    risk,
    suggested_revision: decision === "send" ? null : (scorer?.revision ?? rules?.revision ?? null),
    missing_information: scorer?.missing_information ?? [],
  };
};
