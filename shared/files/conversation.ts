import type { JsonObject } from "../basics/json.ts";
import type { Turn } from "../domain/check-request.ts";
import { questionAfter } from "../reading/ticket/question.ts";
import type { Row } from "./row.ts";

/** One message of a ticket. `fields` go into the check of an agent's message. */
export interface TicketMessage extends Turn {
  place: string;
  fields: JsonObject;
}

/** A long ticket would otherwise repeat its whole past in every one of its checks. */
const MOST_HISTORY = 200;

/** One check for each public message of an agent that comes after one of the customer's. The messages are in order. */
export function* checksOf(ticket_id: string, messages: TicketMessage[]): Generator<Row> {
  const turns = messages.map(({ role, text, at }) => ({ role, text, at }));
  const first = turns.findIndex(({ role }) => role === "customer");
  let count = 0;
  for (const [i, { role, text, place, fields }] of messages.entries()) {
    if (role !== "agent" || first < 0 || i < first) continue;
    const case_id = ++count === 1 ? ticket_id : `${ticket_id}#${count}`;
    const before = turns.slice(Math.max(0, i - MOST_HISTORY), i);
    yield { place, value: { case_id, ...fields, ticket_id, ...questionAfter(before), draft_reply: text } };
  }
}
