import { overlaps } from "../../shared/basics/span.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import { type Cleared, CRITERIA, type Issue, type Severity } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { AggregatorOutput, Risk, ScorerOutput } from "../../shared/domain/stage-outputs.ts";
import { TOPOLOGY } from "../../shared/domain/topology.ts";
import { type Decision, highestTier, type Verdict } from "../../shared/domain/verdict.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { draftOf, worstFirst } from "../../shared/reading/ticket/draft.ts";
import type { StageInput, TextWork } from "../../shared/runtime/stage.ts";
import { confidenceOf } from "./confidence.ts";
import { standingIn } from "./partial-draft.ts";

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

const BY_THE_MODEL = "model";

const specialistMessage = ({ team, trigger }: NonNullable<Risk["escalation"]>): Message =>
  trigger === BY_THE_MODEL
    ? messageOf("route.model_sees_specialist", { team })
    : messageOf("route.needs_specialist", { trigger });

/** The risk that the words gave, as the model's reading of the ticket corrects it. */
function riskOf(byWords: Risk | undefined, scorer: ScorerOutput | undefined): Omit<Risk, "floor"> {
  if (!byWords) return { topic: "low_risk", tier: "high", escalation: null };
  const isLifted = scorer?.cleared.some(({ code }) => code === "needs_specialist");
  const found = scorer?.specialist ? { team: scorer.specialist, trigger: BY_THE_MODEL } : null;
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
function doubtsOf(input: StageInput<"aggregator">): Message[] {
  const failed = TOPOLOGY.aggregator.needs.flatMap((stage) => {
    const outcome = input[stage];
    return outcome.ok ? [] : [messageOf("route.stage_failed", { stage, reason: outcome.reason })];
  });
  const unloaded =
    resultOf(input.context)?.failed_required.map((name) => messageOf("route.required_source_failed", { name })) ?? [];
  const overdue = input.check.is_overdue ? [messageOf("route.overdue")] : [];
  return [...failed, ...overdue, ...unloaded, ...(resultOf(input.scorer)?.doubts ?? [])];
}

export const aggregator: TextWork<StageInput<"aggregator">, AggregatorOutput> = (input, { config }) => {
  const { request } = input.check;
  const profile = config.profile(request.profile);
  const [context, rules, scorer, grounding] = [
    resultOf(input.context),
    resultOf(input.rules),
    resultOf(input.scorer),
    resultOf(input.grounding),
  ];
  const cleared = scorer?.cleared ?? [];
  const all = merge(
    [rules, grounding, scorer].flatMap((output) => output?.issues ?? []).filter((issue) => !isCleared(issue, cleared)),
  );
  const issues = input.check.is_partial ? standingIn(draftOf(request.draft_reply, input.context), all) : all;
  const criteria = criteriaOf(issues, profile);
  const score = Math.round(Object.values(criteria).reduce((sum, { score, weight }) => sum + score * weight, 0) / 100);

  const authorsTeam = typeof request.author === "object" ? request.author.team?.trim().toLowerCase() : undefined;
  const { escalation: needed, ...risk } = riskOf(context?.risk, scorer);
  const escalation = needed?.team === authorsTeam ? undefined : needed;
  const found = (severity: Severity): Message[] => {
    const codes = new Set(issues.filter((issue) => issue.severity === severity).map(({ code }) => code));
    return codes.size > 0 ? [messageOf("route.issues", { severity, codes: [...codes].join(", ") })] : [];
  };
  const forLead = [...new Set(issues.filter(({ needs }) => needs).map(({ code }) => code))].join(", ");
  const needsLead = forLead ? [messageOf("route.needs_lead", { codes: forLead })] : [];
  const under = (threshold: number): Message[] =>
    score < threshold ? [messageOf("route.score_under", { threshold })] : [];

  // The first line that has a reason decides.
  const table: [Decision, Message[]][] = [
    ["block", found("critical")],
    ["escalate", escalation ? [specialistMessage(escalation)] : []],
    ["review", [...found("high"), ...needsLead, ...under(profile.thresholds.review_below), ...doubtsOf(input)]],
    ["edit", [...found("medium"), ...under(profile.thresholds.edit_below)]],
  ];
  const [decision, reasons] = table.find(([, given]) => given.length > 0) ?? ["send", [messageOf("route.no_issue")]];

  return {
    decision,
    reasons,
    specialist: escalation?.team ?? null,
    score,
    criteria,
    confidence: confidenceOf({ decision, score, risk }, grounding, scorer),
    issues,
    cleared,
    risk,
    suggested_revision: decision === "send" ? null : (scorer?.revision ?? rules?.revision ?? null),
    missing_information: (!input.check.is_partial && scorer?.missing_information) || [],
  };
};
