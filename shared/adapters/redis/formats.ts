import type { Result } from "../../domain/check-record.ts";
import { isVerdict } from "../../domain/check-record.ts";
import type { FailureReason, Outcome } from "../../domain/failure.ts";
import { hasCritical, type Issue } from "../../domain/issue.ts";
import { Refusal } from "../../domain/refusal.ts";
import type { AggregatorOutput, ContextOutput, RulesOutput, ScorerOutput } from "../../domain/stage-outputs.ts";
import type { Outcomes, Stamp, Stamps, Submission } from "../../domain/submission.ts";
import { isValidationId, UNKNOWN_MAKER } from "../../domain/submission.ts";
import type { StageName } from "../../domain/topology.ts";
import type { Message } from "../../messages/catalog.ts";
import { messageOf } from "../../messages/catalog.ts";

/** The format in which records are written. Format 1 had no `basis`, `cleared` or `confidence`. */
export const FORMAT = 2;

export const laterFormat = (format: string): Refusal =>
  new Refusal(
    409,
    "later_format",
    `A later release of Draftgate wrote this record, in format ${format}, and this one reads formats up to ${FORMAT}. Upgrade this process.`,
  );

export function requireKnownFormat(format: string | null | undefined): void {
  if (format && Number(format) > FORMAT) throw laterFormat(format);
}

type WrittenSubmission = Submission<{ forbidden_actions?: string[] }> & { own_forbidden_actions?: string[] | null };

/**
 * Workers of format 1 know nothing of a check's pinned policy. So the stored request forbids auto-sending in the way that
 * they understand, and keeps its own list beside that.
 */
export function submissionToStore(submission: Submission<unknown>): unknown {
  if (isValidationId(submission.id)) return submission;
  const { request } = submission as WrittenSubmission;
  const own = request?.forbidden_actions;
  return {
    ...submission,
    request: { ...request, forbidden_actions: [...(own ?? []), "send_without_review"] },
    own_forbidden_actions: own ?? null,
  };
}

export function storedSubmission<Request>({
  own_forbidden_actions: own,
  ...submission
}: WrittenSubmission): Submission<Request> {
  const { forbidden_actions: _, ...request } = submission.request;
  const restored = own === undefined ? submission.request : { ...request, ...(own && { forbidden_actions: own }) };
  return { ...submission, request: restored as Request };
}

export type WrittenOutcome = Outcome<unknown> & { format?: number; stamp?: Stamp; outcome?: Outcome<unknown> };

function rulesOutSend(stage: StageName, outcome: Outcome<unknown>): boolean {
  if (!outcome.ok) return true;
  if (stage === "rules") return hasCritical((outcome.value as RulesOutput).issues);
  return stage === "aggregator" && (outcome.value as AggregatorOutput).decision !== "send";
}

/**
 * During an upgrade, a process of format 1 may read this outcome, and it would auto-send what it only half understands.
 * So an outcome that could lead to `send` is wrapped in what such a process reads as a failed stage.
 */
export const outcomeToStore = (stage: StageName, outcome: Outcome<unknown>): WrittenOutcome =>
  rulesOutSend(stage, outcome)
    ? { ...outcome, format: FORMAT }
    : { ok: false, reason: "stage_error", format: FORMAT, outcome };

/** In format 1 nothing could clear a finding of code's, which is what a proof is. */
const withBasis = <T extends { issues: Issue[] }>(output: T): T => ({
  ...output,
  issues: output.issues.map((issue) => ({ ...issue, basis: issue.stage === "scorer" ? "model" : "proof" })),
});

/** Format 1 gave these as English sentences. */
interface WordedInFormat1 {
  doubts?: string[];
  reason?: string;
  fallback_reason?: FailureReason | null;
}

const verbatim = (text = ""): Message => messageOf("verbatim", { text });

const NOT_WEIGHED = { cleared: [], confidence: 0 };

/** Each stage's output of format 1 in today's shape. */
function upgraded(stage: StageName, value: unknown, earlier: Outcomes): Outcome<unknown> {
  if (stage === "context") {
    const context = value as ContextOutput;
    return { ok: true, value: { ...context, cautions: [], risk: { ...context.risk, floor: context.risk.tier } } };
  }
  const output = withBasis(value as Pick<ScorerOutput, "issues"> & WordedInFormat1);
  // Grounding asked a model of its own, and had a doubt when that one failed.
  if (stage === "grounding" && output.doubts?.length)
    return { ok: false, reason: output.fallback_reason ?? "stage_error" };
  const { topic = "low_risk", tier = "high" } = earlier.context?.ok ? earlier.context.value.risk : {};
  const added: Partial<Record<StageName, object>> = {
    grounding: { derived: [], is_translated: false },
    scorer: {
      cleared: [],
      claims: null,
      stakes: null,
      specialist: null,
      cautions: [],
      doubts: output.doubts?.map(verbatim),
    },
    aggregator: { ...NOT_WEIGHED, risk: { topic, tier }, reasons: [verbatim(output.reason)] },
  };
  return { ok: true, value: { ...output, ...added[stage] } };
}

/** The outcomes of a check in flight, given in the stages' order, and who wrote each. Format 1 did not say. */
export function storedOutcomes(written: [StageName, WrittenOutcome][]): { outcomes: Outcomes; stamps: Stamps } {
  const outcomes: Record<string, Outcome<unknown>> = {};
  for (const [stage, stored] of written)
    outcomes[stage] =
      stored.outcome ?? (!stored.format && stored.ok ? upgraded(stage, stored.value, outcomes) : stored);
  return { outcomes, stamps: Object.fromEntries(written.map(([stage, { stamp }]) => [stage, stamp ?? UNKNOWN_MAKER])) };
}

export function storedResult(result: Result): Result {
  if (!isVerdict(result)) return result;
  const weighed = Object.hasOwn(result, "cleared") ? result : { ...withBasis(result), ...NOT_WEIGHED };
  return { ...weighed, revised: result.revised ?? null };
}
