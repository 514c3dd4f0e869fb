import { applyEdits, type Edit, type Span } from "../../shared/basics/span.ts";
import { type Issue, isAtLeast } from "../../shared/domain/issue.ts";
import { messageOf, textOf } from "../../shared/messages/catalog.ts";
import { PLACEHOLDER } from "../../shared/reading/sensitive/mask.ts";
import { isHtml } from "../../shared/reading/text/markup.ts";
import { toPlain, toSubmitted } from "../../shared/reading/text/plain.ts";
import type { Draft } from "../../shared/reading/ticket/draft.ts";
import type { Answer } from "./answer.ts";
import type { CaseFile } from "./case-file.ts";

/** The issues that the rules and the fact checks find in another draft for the same ticket. */
type Recheck = (revision: string) => Issue[];

const escaped = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The model's edits of the draft's plain text. An added sentence goes after the last one that ends in a full stop. */
function editsOf({ edits }: Answer, { draft, sentences, masker }: CaseFile): Edit[] {
  const { text } = draft.plain;
  const end =
    sentences.findLast((sentence) => sentence.region === "body" && sentence.text.endsWith("."))?.span[1] ??
    text.trimEnd().length;
  return edits.map(({ n, text: written }): Edit => {
    const span: Span | undefined = sentences[n - 1]?.span;
    const put = masker.restore(written).trim();
    if (!span) return { span: [end, end], text: ` ${put}` };
    return { span: put ? span : [span[0], span[1] + Number(text[span[1]] === " ")], text: put };
  });
}

const MARKUP = /[<>*_`[\]]/g;

/** The draft with the edits. It keeps its markup, unless some lies inside a sentence that changes. */
function edited(edits: Edit[], { plain, submitted }: Draft): string {
  const marksIn = (text: string): number => text.match(MARKUP)?.length ?? 0;
  const moved = edits.map(({ span: [start, end], text }): Edit => {
    const span = toSubmitted(plain, [Math.min(start, end - 1), end]);
    return { span: start === end ? [span[1], span[1]] : span, text: isHtml(submitted) ? escaped(text) : text };
  });
  const cutsMarkup = moved.some(
    ({ span }, i) => marksIn(submitted.slice(...span)) !== marksIn(plain.text.slice(...(edits[i] as Edit).span)),
  );
  return (cutsMarkup ? applyEdits(plain.text, edits) : applyEdits(submitted, moved))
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
  const revision = edited(editsOf(answer, file), file.draft);
  const said = toPlain(revision).text.trim();
  if (answer.edits.length === 0 || !said || said === file.draft.plain.text.trim())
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
