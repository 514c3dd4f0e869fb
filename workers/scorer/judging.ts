import { memoized } from "../../shared/basics/memoized.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import type { Issue } from "../../shared/domain/issue.ts";
import type { ScorerOutput } from "../../shared/domain/stage-outputs.ts";
import type { Masked } from "../../shared/domain/text.ts";
import { highestTier, Team, type Tier } from "../../shared/domain/verdict.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import type { Config } from "../../shared/policy/config.ts";
import { draftOf, issuesOf } from "../../shared/reading/ticket/draft.ts";
import { flagsOf } from "../../shared/reading/ticket/flags.ts";
import type { StageInput, TextWork } from "../../shared/runtime/stage.ts";
import type { Answer, Asked } from "./answer.ts";
import { type CaseFile, caseFileOf } from "./case-file.ts";
import { clearedBy } from "./clearing.ts";
import { faultsIn, unsureOf } from "./faults.ts";
import { isTurn, requestOf } from "./request.ts";
import { revisionOf } from "./revision.ts";
import { ownQuestions, type Rubric } from "./rubric.ts";
import { claimsOf, verifySentences } from "./sentences.ts";
import { leastStakes } from "./stakes.ts";

/* The text work before and after the model's one request. */

type Input = StageInput<"scorer">;

export interface ScorerTools {
  rubric: Rubric;
  /** The issues that the rules and the fact checks find in another draft for the same ticket. */
  recheck(revision: string, input: Input): Issue[];
}

/** What the rules and grounding found. */
export const foundIn = ({ rules, grounding }: Input): Issue[] =>
  [rules, grounding].flatMap((outcome) => (outcome.ok ? outcome.value.issues : []));

const fileOf = memoized((input: Input, config: Config): CaseFile => {
  const { request } = input.check;
  const profile = config.profile(request.profile);
  const own = ownQuestions(profile, flagsOf(profile, request));
  return caseFileOf(input, draftOf(request.draft_reply, input.context), profile, foundIn(input), own);
});

export interface WrittenRequest {
  text: Masked;
  /** What an answer must cover. */
  asked: Asked;
  isTrimmed: boolean;
  lacksHistory: boolean;
}

/** `room` is how many characters the model's context takes. */
export const writeRequest: TextWork<{ input: Input; room: number }, WrittenRequest> = ({ input, room }, { config }) => {
  const file = fileOf(input, config);
  const { text, leftOut } = requestOf(file, room);
  return {
    text,
    asked: {
      sentences: file.sentences.length,
      numbers: file.sentences.length + file.evidence.length,
      questions: file.questions.map(({ id }) => id),
    },
    isTrimmed: leftOut.length > 0,
    lacksHistory: leftOut.some(isTurn),
  };
};

type Judged = Omit<ScorerOutput, "scored_by" | "model" | "unjudged" | "fallback_reason" | "usage">;

/** The model's answer, as far as code can verify it. */
export const readAnswer: TextWork<{ input: Input; answer: Answer }, Judged, ScorerTools> = (
  { input, answer },
  { config, rubric, recheck },
) => {
  const file = fileOf(input, config);
  const { draft, profile } = file;
  const [context, grounding] = [resultOf(input.context), resultOf(input.grounding)];
  const flags = flagsOf(profile, input.check.request);
  const verified = verifySentences(file, answer, grounding);
  const isPayment = flags.has("must_include_next_step_for_payment_issues") && context?.risk.topic === "billing";
  const faults = faultsIn(answer, verified, rubric, file).map((fault) =>
    isPayment && fault.code === "missing_next_step" ? { ...fault, severity: "high" as const } : fault,
  );
  // A model that the ticket may have steered can still find faults, but its word lifts nothing.
  const isTrusted = ![...foundIn(input), ...faults].some(({ code }) => code === "prompt_injection");
  const cleared = isTrusted ? clearedBy(answer, verified, context?.risk.escalation ?? null, file) : [];
  const tierByWords: Tier[] = isTrusted ? [] : [context?.risk.tier ?? "high"];
  const unverified = verified.filter(({ standing }) => standing !== "firm").map(({ ruling }) => ruling.n);
  const unsure = unsureOf(answer, rubric, file);
  const { revision, warnings } = revisionOf(answer, file, cleared, (text) => recheck(text, input));

  return {
    issues: issuesOf([...faults, ...verified.flatMap(({ issues }) => issues)], "scorer", draft, profile),
    cleared,
    claims: isTrusted && grounding ? claimsOf(verified, file) : null,
    stakes: highestTier(answer.stakes, leastStakes(verified), ...tierByWords),
    specialist: Team.safeParse(answer.specialist).data ?? null,
    doubts: unsure.length > 0 ? [messageOf("route.model_unsure", { subjects: unsure.join(", ") })] : [],
    cautions: unverified.length > 0 ? [messageOf("route.unverified", { numbers: unverified.join(", ") })] : [],
    warnings,
    revision,
    missing_information: answer.missing_information.map((item) => file.masker.restore(item).trim()).filter(Boolean),
  };
};
