import { gradeOf, isIssueCode } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { isMessageKey, messageOf } from "../../shared/messages/catalog.ts";
import type { JudgePrompt } from "../../shared/policy/prompts.ts";
import type { IssueTemplate } from "../../shared/reading/ticket/draft.ts";
import { KNOWN_FLAGS } from "../../shared/reading/ticket/flags.ts";
import { type AnswerSchema, answerSchema } from "./answer.ts";

/** A kind of fault that the model can find, and the issue that it becomes. */
export interface FaultKind extends IssueTemplate {
  id: string;
}

/** The part of the request that is the same for every ticket. */
export interface Rubric {
  /** The kinds that the model must rule on outright. */
  checks: FaultKind[];
  kinds: FaultKind[];
  system: string;
  schema: AnswerSchema;
}

const USUAL_FIX = messageOf("judge.own.fix");

function kindOf({
  id,
  code = id,
  criterion,
  severity,
  message,
  fix,
}: Omit<JudgePrompt["faults"][number], "means">): FaultKind {
  const usual = isIssueCode(code) ? gradeOf(code) : ({ criterion: "policy", severity: "medium" } as const);
  const builtIn = (part: string): Message | undefined =>
    isMessageKey(`judge.${id}.${part}`) ? { key: `judge.${id}.${part}` } : undefined;
  return {
    id,
    code,
    basis: "model",
    criterion: criterion ?? usual.criterion,
    severity: severity ?? usual.severity,
    message: message ?? builtIn("message") ?? messageOf("judge.own.message", { id }),
    fix: fix ?? builtIn("fix") ?? USUAL_FIX,
  };
}

export function rubricOf({ system, questions, faults }: JudgePrompt): Rubric {
  const checks = questions.map(kindOf);
  return {
    checks,
    kinds: [...checks, ...faults.map(kindOf)],
    system: [
      system.trim(),
      "\nChecks:",
      ...questions.map(({ id, question }) => `${id}: ${question.trim()}`),
      "\nOther kinds of fault:",
      ...faults.map(({ id, means }) => `${id}: ${means.trim()}`),
    ].join("\n"),
    schema: answerSchema(checks.map(({ id }) => id)),
  };
}

/** A question of the team's own, to which "pass" is the good answer. `name` is what a person knows it by. */
export interface OwnQuestion extends IssueTemplate {
  name: string;
  question: string;
}

/** The profile's own questions, and one for each flag that no rule knows. */
export function ownQuestions(profile: Profile, flags: ReadonlyMap<string, unknown>): OwnQuestion[] {
  const own = profile.rubric.map(
    ({ id, message, fix, ...question }): OwnQuestion => ({
      ...question,
      name: id,
      code: id,
      basis: "model",
      message: message ?? messageOf("judge.own.message", { id }),
      fix: fix ?? USUAL_FIX,
    }),
  );
  const unknown = [...flags].filter(([flag]) => !KNOWN_FLAGS.some((known) => known === flag));
  const asked = unknown.map(
    ([flag, value]): OwnQuestion => ({
      ...gradeOf("policy_violation"),
      name: flag,
      basis: "model",
      question: `Does the draft keep to this policy: ${flag.replaceAll("_", " ")}${String(value) === "true" ? "" : ` = ${JSON.stringify(value)}`}?`,
      message: messageOf("policy_violation.named_flag", { flag }),
      fix: USUAL_FIX,
    }),
  );
  return [...own, ...asked];
}
