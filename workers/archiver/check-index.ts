import { authorOf } from "../../shared/domain/check-request.ts";
import type { Texts } from "../../shared/domain/ports/audit-log.ts";
import type { CheckIndex } from "../../shared/domain/ports/history.ts";
import type { Masked } from "../../shared/domain/text.ts";
import { findInData } from "../../shared/reading/sensitive/find.ts";
import { maskerOf, PLACEHOLDER } from "../../shared/reading/sensitive/mask.ts";
import { toPlain } from "../../shared/reading/text/plain.ts";
import { ticketOf } from "../../shared/reading/ticket/ticket.ts";

/** So many characters of each text can be searched. */
const SEARCHED = 10_000;
const EXCERPT = 200;
const MOST_SOURCES = 20;

/** A larger context is not read for names and addresses. What patterns find is masked all the same. */
const LARGEST_CONTEXT = 50_000;

/** A cut never leaves half of a word, which could be half of a phone number that nothing then recognises. */
const startOf = (text: string, most: number): string =>
  text.length > most ? text.slice(0, most).replace(/[\s\d()+-]{0,30}\S{0,60}$/, "…") : text;

const plainStartOf = (text = ""): string => startOf(toPlain(text.slice(0, 5 * SEARCHED)).text, SEARCHED);

const excerptOf = (text: string): Masked =>
  startOf(
    text
      .slice(0, 10 * EXCERPT)
      .replace(/\s+/g, " ")
      .trim(),
    EXCERPT,
  ) as Masked;

/** The first question in a message, or else all of it. */
const questionIn = (message: string): string =>
  message.split(/(?<=[.!?])\s+|\n/).find((sentence) => sentence.length > 12 && sentence.endsWith("?")) ?? message;

export function indexOf({ verdict, stored, final_text }: Texts): CheckIndex {
  const { request, loaded } = stored;
  const { message, context } = ticketOf({ draft_reply: "", ...request }, loaded);
  const plain = [message, request?.draft_reply, final_text === request?.draft_reply ? "" : final_text].map(
    plainStartOf,
  );
  const masker = maskerOf(findInData([plain, JSON.stringify(context).length <= LARGEST_CONTEXT && context]));
  const [asked = "", draft = "", final = ""] = plain.map(masker.text);
  const { claims } = verdict.grounding;
  const contradicted = claims.flatMap(({ status, source_id }) => (status === "contradicted" && source_id) || []);
  return {
    author: authorOf(request),
    tags: request?.tags ?? [],
    ticket_id: verdict.ticket_id ?? undefined,
    contradicted_sources: [...new Set(contradicted)]
      .filter((id) => verdict.audit.sources.includes(id))
      .slice(0, MOST_SOURCES),
    is_unsourced: claims.length > 0 && claims.every(({ status }) => status === "unsupported"),
    question: excerptOf(questionIn(asked)),
    reply: excerptOf(final || draft),
    text: [asked, draft, final].join("\n").replace(PLACEHOLDER, " ") as Masked,
  };
}
