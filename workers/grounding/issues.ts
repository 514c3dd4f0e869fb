import { gradeOf } from "../../shared/domain/issue.ts";
import { messageOf } from "../../shared/messages/catalog.ts";
import { withWords } from "../../shared/reading/languages/packs.ts";
import { isNegated } from "../../shared/reading/text/grammar.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { packPhrases } from "../../shared/reading/text/word-list.ts";
import type { Draft, IssueTemplate } from "../../shared/reading/ticket/draft.ts";
import type { Judgement } from "./judgement.ts";

/** An unsupported claim of a policy, a price or an API's behaviour is high. */
const BINDING = packPhrases("issues.binding");
const LOWERS_GUARD = packPhrases("issues.lowers_guard");
const RUNS_BLINDLY =
  /(?:curl|wget)[^|\n]{1,200}\| ?(?:sudo )?(?:ba)?sh|NODE_TLS_REJECT_UNAUTHORIZED=0|setenforce 0|ufw disable|iptables -F/;

/** The danger is seen in the words, and only its lack of a source is judged, so no guess alone blocks. */
function isDangerous({ reading: { statement, ranked } }: Judgement): boolean {
  const { sentence } = statement;
  if (RUNS_BLINDLY.test(sentence.text)) return !ranked.some(({ passage }) => RUNS_BLINDLY.test(passage.quote));
  const orders = statement.isInstruction && LOWERS_GUARD.all(sentence).some((match) => !isNegated(sentence, match));
  return (
    orders &&
    !ranked.some(({ passage }) => passage.sentence.tokens.some(({ word }) => withWords(/^<issues.disable>/).test(word)))
  );
}

export function issuesFor(judgement: Judgement, draft: Draft): IssueTemplate[] {
  const { status, fault, isWeighty, deprecated, reading } = judgement;
  const { sentence } = reading.statement;
  const span = toSubmitted(draft.plain, sentence.span);
  const source_id = judgement.source_id ?? "";
  const fact = fault && sentence.text.slice(...fault);
  if (isDangerous(judgement)) {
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
