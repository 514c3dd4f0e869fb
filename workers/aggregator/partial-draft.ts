import type { Span } from "../../shared/basics/span.ts";
import { overlaps } from "../../shared/basics/span.ts";
import type { Issue, IssueCode } from "../../shared/domain/issue.ts";
import { toPlain, toSubmitted } from "../../shared/reading/text/plain.ts";
import { quantitiesIn } from "../../shared/reading/text/quantities.ts";
import type { Draft } from "../../shared/reading/ticket/draft.ts";
import { worstFirst } from "../../shared/reading/ticket/draft.ts";

/** What the rest of the draft may still supply. */
const OMISSIONS: string[] = [
  "missing_next_step",
  "unanswered_question",
  "missing_information",
  "missing_attachment",
] satisfies IssueCode[];

/** These say, when they have no span, that the draft as a whole is no reply or is in the wrong language. */
const OF_THE_WHOLE: string[] = ["template_residue", "wrong_language"] satisfies IssueCode[];

const ENDS_A_SENTENCE = /[.!?…。]["'»”’)\]]*$/;

/** Where the sentence that is still being typed stands in the draft as submitted. A signature or a thread may follow it. */
function unfinishedSpan({ body, sentences, plain, submitted }: Draft): Span | undefined {
  const last = body.at(-1) ?? sentences.at(-1);
  if (!last || ENDS_A_SENTENCE.test(last.text)) return undefined;
  const span = toSubmitted(plain, last.span);
  return /^[ \r]*\n\s*$/.test(submitted.slice(span[1])) ? undefined : span;
}

/** An amount that grounding cannot place may be a total, whose parts the next sentence gives. */
const mayBeATotal = ({ stage, basis, severity, evidence = "" }: Issue): boolean =>
  stage === "grounding" &&
  basis === "suspicion" &&
  severity === "high" &&
  quantitiesIn(toPlain(evidence).text).some(({ unit }) => unit === "money");

/** The issues that stand whatever is typed next. In an unfinished sentence, only a secret does. */
export function standingIn(draft: Draft, issues: Issue[]): Issue[] {
  const unfinished = unfinishedSpan(draft);
  const refunds = issues.flatMap(({ code, span }) => (code === "unsupported_refund_promise" && span ? [span] : []));
  return issues
    .filter(({ code, span }) => {
      if (OMISSIONS.includes(code)) return false;
      if (!span) return !OF_THE_WHOLE.includes(code);
      // The refund's own issue says as much, and the terms that follow may end this one.
      if (code === "missing_status_check" && refunds.some((refund) => overlaps(span, refund))) return false;
      return !unfinished || !overlaps(span, unfinished) || code === "secret_leak";
    })
    .map((issue): Issue => (mayBeATotal(issue) ? { ...issue, severity: "medium" } : issue))
    .sort(worstFirst);
}
