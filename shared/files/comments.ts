import type { JsonObject } from "../basics/json.ts";
import { timeIn, timesIn } from "../basics/written-time.ts";
import type { Turn } from "../domain/check-request.ts";
import { questionAfter } from "../reading/ticket/question.ts";

interface Comment {
  text: string;
  at?: string;
  author?: string;
}

/** Jira writes a comment as "date;author;text". */
function commentOf(cell: string): Comment {
  const [, date = "", author, text] = /^([^;\n]{6,40});([^;\n]{0,200});(.*)$/s.exec(cell) ?? [];
  const isDated = text !== undefined && /\d:\d\d/.test(date) && Object.keys(timesIn(date)).length > 0;
  return isDated ? { text, at: timeIn(date), author: author?.trim() } : { text: cell };
}

/**
 * A row's request, with the last comment that is not the reporter's as the draft. The earlier ones are history. Those of the
 * reporter are the customer's, and so, where the row names no reporter, are those of anyone but the draft's author.
 */
export function withComments(request: JsonObject, cells: string[]): JsonObject {
  const reporter = [request.reporter, request.reporter_id].filter(Boolean);
  const all = cells.map(commentOf);
  const comments = all.slice(0, all.findLastIndex(({ author }) => !reporter.includes(author)) + 1 || all.length);
  const draft = comments.pop();
  if (!draft) return request;
  const named = { ...(draft.author && { author: draft.author }), ...request, draft_reply: draft.text };
  if (comments.length === 0) return named;
  const isReporterKnown = all.some(({ author }) => reporter.includes(author));
  const turns = comments.map(({ text, at, author }): Turn => {
    const isCustomer = isReporterKnown ? reporter.includes(author) : author !== draft.author;
    return { role: isCustomer ? "customer" : "agent", text, at };
  });
  const opening: Turn[] = request.customer_message
    ? [{ role: "customer", text: String(request.customer_message) }]
    : [];
  return { ...named, ...questionAfter([...opening, ...turns]) };
}
