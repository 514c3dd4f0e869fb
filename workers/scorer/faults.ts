import { overlaps } from "../../shared/basics/span.ts";
import { gradeOf } from "../../shared/domain/issue.ts";
import { severityIn } from "../../shared/domain/profile.ts";
import type { Message } from "../../shared/messages/catalog.ts";
import { messageOf, textOf, withNote } from "../../shared/messages/catalog.ts";
import { figuresIn } from "../../shared/reading/text/figures.ts";
import { type IssueTemplate, worstFirst } from "../../shared/reading/ticket/draft.ts";
import type { Answer } from "./answer.ts";
import type { CaseFile } from "./case-file.ts";
import type { Rubric } from "./rubric.ts";
import { isFaulted, type Verified } from "./sentences.ts";

const byModel = (code: Parameters<typeof gradeOf>[0], message: Message, fix: Message): IssueTemplate => ({
  ...gradeOf(code),
  basis: "model",
  message,
  fix,
});

const CONTRADICTED = byModel(
  "contradicted_claim",
  messageOf("judge.contradicted.message"),
  messageOf("judge.claim.fix"),
);
const UNSUPPORTED = byModel(
  "unsupported_claim",
  messageOf("judge.unsupported.message"),
  messageOf("unsupported_claim.fix"),
);
const UNANSWERED = byModel("unanswered_question", messageOf("judge.omission.message"), messageOf("judge.skipped.fix"));
const NEEDS_INFORMATION = byModel(
  "missing_information",
  messageOf("missing_information.message"),
  messageOf("missing_information.fix"),
);
const OTHER_FAULT = byModel("policy_violation", messageOf("judge.other.message"), messageOf("judge.other.fix"));

const LONGEST_REASON = 400;

/** The issue for sentence `n`, or for the whole draft when that is 0. A critical issue counts only with a sentence to show. */
function issueAt(template: IssueTemplate, n: number, reason: string, { spans, masker }: CaseFile): IssueTemplate {
  const { message, severity } = template;
  const span = spans[n - 1];
  const note = masker.restore(reason).slice(0, LONGEST_REASON).trim();
  return {
    ...template,
    severity: severity === "critical" && !span ? "high" : severity,
    message: note ? withNote(message, note) : message,
    span,
  };
}

function claimTemplate({ ruling, sentence }: Verified): IssueTemplate {
  if (ruling.is === "contradicted") return CONTRADICTED;
  const { quantities, literals } = figuresIn(sentence);
  return quantities.length + literals.length > 0 ? { ...UNSUPPORTED, severity: "high" } : UNSUPPORTED;
}

/** An answer may tell of one fault in several places. Of one code in one place, the worst stays, and of equals the first. */
const withoutRepeats = (issues: IssueTemplate[]): IssueTemplate[] =>
  issues.toSorted(worstFirst).filter(
    (issue, i, all) =>
      !all.slice(0, i).some(({ code, span, message }) => {
        const isSamePlace =
          span && issue.span
            ? overlaps(span, issue.span)
            : span !== issue.span || textOf(message) === textOf(issue.message);
        return code === issue.code && isSamePlace;
      }),
  );

/** Every fault that the answer tells of, in whichever of its parts. */
export function faultsIn(
  answer: Answer,
  verified: Verified[],
  { kinds, checks }: Rubric,
  file: CaseFile,
): IssueTemplate[] {
  const faulted = verified.filter(({ ruling }) => isFaulted(ruling));
  const listed = answer.faults.map(({ kind, n, reason }) => {
    const known = kinds.find(({ id }) => id === kind) ?? kinds.find(({ code }) => code === kind) ?? OTHER_FAULT;
    const ruled = known.code === CONTRADICTED.code && faulted.find(({ ruling }) => ruling.n === n);
    return issueAt(ruled ? claimTemplate(ruled) : known, n, reason, file);
  });
  const isListed = ({ code }: IssueTemplate): boolean => listed.some((issue) => issue.code === code);
  const failedOwn = file.questions.flatMap((question) => {
    const reply = answer.answers.find(({ id }) => id === question.id);
    const n = reply?.by.find((number) => number <= file.sentences.length) ?? 0;
    return "own" in question && reply?.answer === "fail" ? [issueAt(question.own, n, reply.reason, file)] : [];
  });
  return withoutRepeats([
    ...listed,
    ...faulted.map((each) => ({ ...claimTemplate(each), span: each.span })),
    ...checks
      .filter((check) => answer.checks[check.id] === "fail" && !isListed(check))
      .map((check) => issueAt(check, 0, "", file)),
    ...answer.asks
      .filter(({ n }) => n === 0 && !isListed(UNANSWERED))
      .map(({ ask }) => issueAt(UNANSWERED, 0, ask, file)),
    ...failedOwn,
    ...(answer.missing_information.some((item) => item.trim()) ? [NEEDS_INFORMATION] : []),
  ]);
}

/** What the model could not tell, of all that could hold a draft. */
export function unsureOf(answer: Answer, { checks }: Rubric, { questions, profile }: CaseFile): string[] {
  const matters = ({ code, severity }: IssueTemplate): boolean =>
    !["low", "off"].includes(severityIn(profile, code, severity));
  const isUnsure = (id: string): boolean =>
    answer.answers.some((reply) => reply.id === id && reply.answer === "unsure");
  return [
    ...answer.sentences.filter(({ is }) => is === "unsure").map(({ n }) => `#${n}`),
    ...checks.filter((check) => answer.checks[check.id] === "unsure" && matters(check)).map(({ code }) => code),
    ...questions.flatMap((question) =>
      "own" in question && isUnsure(question.id) && matters(question.own) ? [question.own.name] : [],
    ),
    ...(answer.specialist === "unsure" ? ["needs_specialist"] : []),
  ];
}
