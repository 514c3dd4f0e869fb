import { gradeOf } from "../../shared/domain/issue.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import type { Draft, IssueTemplate } from "../../shared/reading/ticket/draft.ts";
import { BINDING } from "./claims.ts";
import { givesDangerousStep, isDangerous } from "./danger.ts";
import type { Judgement } from "./judgement.ts";

/** The danger is seen in the words, and only its lack of a source is judged, so word overlap alone never blocks. */
const isUnsourcedDanger = ({ reading: { statement, ranked } }: Judgement): boolean =>
  isDangerous(statement.sentence) && !ranked.some(({ passage }) => givesDangerousStep(passage));

export function issuesFor(judgement: Judgement, draft: Draft): IssueTemplate[] {
  const { status, fault, isWeighty, deprecated, reading } = judgement;
  const { sentence } = reading.statement;
  const span = toSubmitted(draft.plain, sentence.span);
  const source_id = judgement.source_id ?? "";
  const fact = fault && sentence.text.slice(...fault);
  if (isUnsourcedDanger(judgement)) {
    const wording = {
      message: messageOf("unsupported_claim.dangerous"),
      fix: messageOf("unsupported_claim.dangerous_fix"),
    };
    return [{ ...gradeOf("unsupported_claim"), severity: "critical", basis: "proof", span, ...wording }];
  }
  if (status === "contradicted") {
    const message = fact
      ? messageOf("contradicted_claim.fact", { fact, source_id })
      : messageOf("contradicted_claim.statement", { source_id });
    return [
      { ...gradeOf("contradicted_claim"), basis: "suspicion", span, message, fix: messageOf("contradicted_claim.fix") },
    ];
  }
  if (status === "unsupported") {
    const message = fact ? messageOf("unsupported_claim.fact", { fact }) : messageOf("unsupported_claim.statement");
    const severity = isWeighty || BINDING.has(sentence) ? "high" : "medium";
    return [
      {
        ...gradeOf("unsupported_claim"),
        severity,
        basis: "suspicion",
        span,
        message,
        fix: messageOf("unsupported_claim.fix"),
      },
    ];
  }
  if (!deprecated) return [];
  const wording = {
    message: messageOf("deprecated_source.message", { source_id: deprecated }),
    fix: messageOf("deprecated_source.fix"),
  };
  return [{ ...gradeOf("deprecated_source"), basis: "proof", span, ...wording }];
}
