import { type FailureReason, resultOf } from "../../shared/domain/failure.ts";
import { isBlockedByProof } from "../../shared/domain/issue.ts";
import { type Model, noUsage } from "../../shared/domain/ports/model.ts";
import type { ScorerOutput, Usage } from "../../shared/domain/stage-outputs.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { flagsOf } from "../../shared/reading/ticket/flags.ts";
import type { Compute, Stage, StageInput } from "../../shared/runtime/stage.ts";
import { type Answer, gapsIn } from "./answer.ts";
import type { ScorerTools, WrittenRequest } from "./judging.ts";
import { foundIn, readAnswer, writeRequest } from "./judging.ts";
import { ownQuestions, type Rubric } from "./rubric.ts";

export interface ScorerPorts {
  model: Model | undefined;
  rubric: Rubric;
  compute: Compute<ScorerTools>;
}

const TRANSLATED = messageOf("route.translated");

/** The built-in scorer adds no issue and clears none: the score follows from what the rules and grounding found. */
export function builtin(
  { check: { request }, context, grounding }: StageInput<"scorer">,
  config: Config,
  fallback_reason: FailureReason | null,
  usage: Usage = noUsage(),
): ScorerOutput {
  const profile = config.profile(request.profile);
  const unjudged = ownQuestions(profile, flagsOf(profile, request)).map(({ name }) => name);
  const isTranslated = resultOf(grounding)?.is_translated;
  const doubts = [
    ...(fallback_reason ? [messageOf("route.model_failed", { reason: fallback_reason })] : []),
    ...(resultOf(context)?.draft_language === "other" ? [messageOf("route.unknown_language")] : []),
  ];
  const warnings = unjudged.length > 0 ? [textOf(messageOf("warning.unjudged", { names: unjudged.join(", ") }))] : [];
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

const TRIMMED = textOf(messageOf("warning.trimmed"));

/** One request puts the whole ticket before the model. Code then verifies what it can of the answer. */
export const scorer: Stage<"scorer", ScorerPorts> = async (input, { config, model, rubric, compute, ...run }) => {
  if (!model || isBlockedByProof(foundIn(input))) return builtin(input, config, null);
  if (!input.rules.ok) return builtin(input, config, "not_masked");

  // Each model has its own room, so the request is written for each. The last is the one that was answered.
  let request!: WrittenRequest;
  const reply = await model.ask<Answer>(
    {
      stage: "scorer",
      system: rubric.system,
      schema: rubric.schema,
      async user(room) {
        request = await compute(writeRequest, { input, room });
        return request.text;
      },
      checkMeaning: (answer) => gapsIn(answer, request.asked),
    },
    run,
  );
  if (!reply.ok) return builtin(input, config, reply.reason, reply.usage);

  const judged = await compute(readAnswer, { input, answer: reply.value });
  return {
    ...judged,
    scored_by: reply.fallback_reason ? "fallback" : "primary",
    model: reply.model,
    cautions: [...judged.cautions, ...(request.lacksHistory ? [messageOf("route.conversation_cut")] : [])],
    warnings: [...(request.isTrimmed ? [TRIMMED] : []), ...judged.warnings],
    unjudged: [],
    fallback_reason: reply.fallback_reason,
    usage: reply.usage,
  };
};
