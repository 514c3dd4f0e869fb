import type { JsonObject } from "../../basics/json.ts";
import { memoized } from "../../basics/memoized.ts";
import type { CheckRequest, Source, Turn } from "../../domain/check-request.ts";
import { isMissingValue } from "../../domain/missing-value.ts";
import type { Loaded } from "../../domain/stage-outputs.ts";
import type { TextLanguage } from "../../domain/text.ts";
import { languageOf } from "../text/language.ts";
import type { Sentence } from "../text/sentence.ts";
import { ownSentences, readSentences } from "../text/sentences.ts";

/** What a draft answers and rests on: the request, filled in with what the context loader found. */
export interface Ticket {
  /** The customer's latest words, or "" when there are none. */
  message: string;
  history: Turn[];
  context: JsonObject;
  sources: Source[];
}

const isNoMessage = (text: string): boolean => !text.trim() || isMissingValue(text) || /^\s*\{\{.*\}\}\s*$/.test(text);

const NOTHING: Loaded = {};
const ticketsOf = memoized((request: CheckRequest) => memoized((loaded: Loaded) => filledIn(request, loaded)));

/** Stages that run in one process get the same ticket, and with it all that has been read from it. */
export const ticketOf = (request: CheckRequest, loaded = NOTHING): Ticket => ticketsOf(request)(loaded);

export const ATTACHMENTS_ID = "attachments";

const attachedIn = ({ attachments }: CheckRequest): Source[] =>
  attachments?.length
    ? [
        {
          source_id: ATTACHMENTS_ID,
          text: JSON.stringify({ files_attached_to_this_reply: attachments.map(({ name }) => name) }),
        },
      ]
    : [];

function filledIn(request: CheckRequest, loaded: Loaded): Ticket {
  const history = loaded.history ?? request.history ?? [];
  const given = request.customer_message ?? "";
  return {
    message: isNoMessage(given) ? (history.findLast(({ role }) => role === "customer")?.text ?? "") : given,
    history,
    context: { ...request.customer_context, ...loaded.customer_context },
    sources: [...(request.retrieved_sources ?? []), ...(loaded.sources ?? []), ...attachedIn(request)],
  };
}

export const messageSentences = (ticket: Ticket): Sentence[] => ownSentences(readSentences(ticket.message));

/** A few words in Latin letters may be names or codes, so they do not show a language that has no rules. */
export const customerLanguageOf = (ticket: Ticket): TextLanguage => languageOf(messageSentences(ticket), 6);

/** Everything that the customer wrote, the latest message first. */
export const customerTexts = ({ message, history }: Ticket): string[] => [
  message,
  ...history.filter(({ role, text }) => role === "customer" && text !== message).map(({ text }) => text),
];

/** The ticket's own date as YYYY-MM-DD: `today` or `now` in its context, else that of the customer's latest message, else `receivedAt`. */
export function todayOf({ context, history, message }: Ticket, receivedAt: number): string {
  const written = [context.today, context.now, history.findLast(({ text }) => text === message)?.at]
    .map((value) => /^\d{4}-\d\d-\d\d/.exec(String(value))?.[0])
    .find((date) => date && !Number.isNaN(Date.parse(date)));
  return written ?? new Date(receivedAt).toISOString().slice(0, 10);
}
