import { type FailureReason, resultOf } from "../../shared/domain/failure.ts";
import { isBlockedByProof } from "../../shared/domain/issue.ts";
import { type Model, noUsage } from "../../shared/domain/ports/model.ts";
import type { ScorerOutput, Usage } from "../../shared/domain/stage-outputs.ts";
import { highestTier, Team, type Tier } from "../../shared/domain/verdict.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import { type Draft, draftOf, issuesOf } from "../../shared/reading/ticket/draft.ts";
import { flagsOf } from "../../shared/reading/ticket/flags.ts";
import type { Stage } from "../../shared/runtime/stage.ts";
import { type Answer, gapsIn } from "./answer.ts";
import { caseFileOf } from "./case-file.ts";
import { clearedBy } from "./clearing.ts";
import type { Line } from "./evidence.ts";
import { faultsIn, unsureOf } from "./faults.ts";
import { isTurn, requestOf } from "./request.ts";
import { type Recheck, revisionOf } from "./revision.ts";
import { ownQuestions, type Rubric } from "./rubric.ts";
import { claimsOf, verifySentences } from "./sentences.ts";
import { leastStakes } from "./stakes.ts";

export interface ScorerPorts {
  model: Model | undefined;
  rubric: Rubric;
  recheck: Recheck;
}

const TRANSLATED = messageOf("route.translated");

/** The built-in scorer adds no issue and clears none: the score follows from what the rules and grounding found. */
function builtin(
  { draft, unjudged, isTranslated }: { draft: Draft; unjudged: string[]; isTranslated: boolean },
  fallback_reason: FailureReason | null,
  usage: Usage = noUsage(),
): ScorerOutput {
  const doubts = [
    ...(fallback_reason ? [messageOf("route.model_failed", { reason: fallback_reason })] : []),
    ...(draft.language === "other" ? [messageOf("route.unknown_language")] : []),
  ];
  const warnings = unjudged.length > 0 ? [`Only a model can judge these, and none did: ${unjudged.join(", ")}.`] : [];
  return {
    scored_by: "builtin",
    model: "builtin",
    issues: [],
    cleared: [],
    claims: null,
    stakes: null,
    specialist: null,
    doubts,
    cautions: isTranslated ? [TRANSLATED] : [],
    warnings: [...warnings, ...(isTranslated ? [textOf(TRANSLATED)] : [])],
    unjudged,
    revision: null,
    missing_information: [],
    fallback_reason,
    usage,
  };
}

const TRIMMED =
  "The ticket is larger than the model's context, so the model saw only the latest history and the passages most relevant to the draft.";

/** One request puts the whole ticket before the model. Code then verifies what it can of the answer. */
export const scorer: Stage<"scorer", ScorerPorts> = async (input, { config, model, rubric, recheck, ...run }) => {
  const { request } = input.check;
  const [context, rules, grounding] = [resultOf(input.context), resultOf(input.rules), resultOf(input.grounding)];
  const profile = config.profile(request.profile);
  const draft = draftOf(request.draft_reply, input.context);
  const flags = flagsOf(profile, request);
  const own = ownQuestions(profile, flags);
  const unread = { draft, unjudged: own.map(({ name }) => name), isTranslated: grounding?.is_translated ?? false };
  const found = [...(rules?.issues ?? []), ...(grounding?.issues ?? [])];
  if (!model || isBlockedByProof(found)) return builtin(unread, null);
  if (!rules) return builtin(unread, "not_masked");

  const file = caseFileOf(input, draft, profile, found, own);
  const asked = {
    sentences: file.sentences.length,
    numbers: file.sentences.length + file.evidence.length,
    questions: file.questions.map(({ id }) => id),
  };
  let leftOut: Line[] = [];
  const reply = await model.ask<Answer>(
    {
      stage: "scorer",
      system: rubric.system,
      schema: rubric.schema,
      user(room) {
        const made = requestOf(file, room);
        leftOut = made.leftOut;
        return made.text;
      },
      checkMeaning: (answer) => gapsIn(answer, asked),
    },
    run,
  );
  if (!reply.ok) return builtin(unread, reply.reason, reply.usage);

  const answer = reply.value;
  const verified = verifySentences(file, answer, grounding);
  const isPayment = flags.has("must_include_next_step_for_payment_issues") && context?.risk.topic === "billing";
  const faults = faultsIn(answer, verified, rubric, file).map((fault) =>
    isPayment && fault.code === "missing_next_step" ? { ...fault, severity: "high" as const } : fault,
  );
  // A model that the ticket may have steered can still find faults, but its word lifts nothing.
  const isTrusted = ![...found, ...faults].some(({ code }) => code === "prompt_injection");
  const cleared = isTrusted ? clearedBy(answer, verified, context?.risk.escalation ?? null, file) : [];
  const tierByWords: Tier[] = isTrusted ? [] : [context?.risk.tier ?? "high"];
  const unverified = verified.filter(({ standing }) => standing !== "firm").map(({ ruling }) => ruling.n);
  const unsure = unsureOf(answer, rubric, file);
  const { revision, warnings } = await revisionOf(answer, file, cleared, recheck);

  return {
    scored_by: reply.fallback_reason ? "fallback" : "primary",
    model: reply.model,
    issues: issuesOf([...faults, ...verified.flatMap(({ issues }) => issues)], "scorer", draft, profile),
    cleared,
    claims: isTrusted && grounding ? claimsOf(verified, file) : null,
    stakes: highestTier(answer.stakes, leastStakes(verified), ...tierByWords),
    specialist: Team.safeParse(answer.specialist).data ?? null,
    doubts: unsure.length > 0 ? [messageOf("route.model_unsure", { subjects: unsure.join(", ") })] : [],
    cautions: [
      ...(unverified.length > 0 ? [messageOf("route.unverified", { numbers: unverified.join(", ") })] : []),
      ...(leftOut.some(isTurn) ? [messageOf("route.conversation_cut")] : []),
    ],
    warnings: [...(leftOut.length > 0 ? [TRIMMED] : []), ...warnings],
    unjudged: [],
    revision,
    missing_information: answer.missing_information.map((item) => file.masker.restore(item).trim()).filter(Boolean),
    fallback_reason: reply.fallback_reason,
    usage: reply.usage,
  };
};
