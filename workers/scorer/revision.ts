import { applyEdits, type Edit, type Span } from "../../shared/basics/span.ts";
import { type Issue, isAtLeast } from "../../shared/domain/issue.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import { PLACEHOLDER } from "../../shared/reading/sensitive/mask.ts";
import type { Answer } from "./answer.ts";
import type { CaseFile } from "./case-file.ts";

/** The issues that the rules and the fact checks find in another draft for the same ticket. */
type Recheck = (revision: string) => Issue[];

/** The draft's plain text with the model's edits. An added sentence goes after the last one that ends in a full stop. */
function edited({ edits }: Answer, { draft, sentences, masker }: CaseFile): string {
  const { text } = draft.plain;
  const end =
    sentences.findLast((sentence) => sentence.region === "body" && sentence.text.endsWith("."))?.span[1] ?? text.length;
  const changes = edits.map(({ n, text: written }): Edit => {
    const span: Span | undefined = sentences[n - 1]?.span;
    const put = masker.restore(written).trim();
    if (!span) return { span: [end, end], text: ` ${put}` };
    return { span: put ? span : [span[0], span[1] + Number(text[span[1]] === " ")], text: put };
  });
  return applyEdits(text, changes)
    .replace(/ +$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/**
 * The model's revision, unless code has a proof or a serious suspicion against it. A milder suspicion would drop most
 * paraphrases, and one that was cleared in the draft does not count again.
 */
export function revisionOf(
  answer: Answer,
  file: CaseFile,
  cleared: Issue[],
  recheck: Recheck,
): { revision: string | null; warnings: string[] } {
  const revision = edited(answer, file);
  if (answer.edits.length === 0 || !revision || revision === file.draft.plain.text.trim())
    return { revision: null, warnings: [] };
  const plain = (issue: Issue): string => (issue.evidence ?? "").replace(/<[^>]*>|[^\p{L}\p{N}]/gu, "");
  const isNew = (issue: Issue): boolean =>
    isAtLeast(issue.severity, issue.basis === "proof" ? "medium" : "high") &&
    !cleared.some((old) => old.code === issue.code && plain(old) === plain(issue));
  const added = revision.match(PLACEHOLDER)
    ? ["template_residue"]
    : recheck(revision)
        .filter(isNew)
        .map(({ code }) => code);
  if (added.length === 0) return { revision, warnings: [] };
  const warning = textOf(messageOf("warning.revision_dropped", { codes: [...new Set(added)].join(", ") }));
  return { revision: null, warnings: [warning] };
}
