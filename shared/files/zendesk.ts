import { z } from "zod";
import { isObject, valueAt } from "../basics/json.ts";
import type { TicketMessage } from "./conversation.ts";
import { checksOf } from "./conversation.ts";
import type { Row } from "./row.ts";
import { badRow } from "./row.ts";

const Id = z.union([z.number(), z.string()]).transform(String);
const User = z.object({ id: Id, name: z.string().nullish(), role: z.string().nullish() });
const Via = z.object({ channel: Id.nullish() }).nullish();

const Comment = z.object({
  author_id: Id.nullish(),
  public: z.boolean().default(true),
  body: z.string().nullish(),
  html_body: z.string().nullish(),
  created_at: z.string().optional(),
  via: Via,
  /** An export has this in place of the comments of a ticket that is too large. */
  error: z.string().optional(),
});

/** A ticket of Zendesk's JSON export, or of its API with the comments and their users added. */
const Ticket = z.object({
  id: Id,
  tags: z.array(z.string()).optional(),
  via: Via,
  requester_id: Id.nullish(),
  requester: User.nullish(),
  submitter: User.nullish(),
  assignee: User.nullish(),
  collaborator: z.array(User).nullish(),
  users: z.array(User).nullish(),
  comments: z.array(Comment),
});

export const isZendeskTicket = (value: unknown): boolean =>
  isObject(value) && Array.isArray(value.comments) && "id" in value && !("draft_reply" in value);

/** The same rows, with each ticket of a `{"tickets": [...]}` as a row of its own. It gets the users that stand beside the list. */
export async function* withTicketsAsRows(rows: AsyncIterable<Row>): AsyncGenerator<Row> {
  let number = 0;
  for await (const row of rows) {
    const { tickets, users, draft_reply } = "value" in row && isObject(row.value) ? row.value : {};
    if (draft_reply !== undefined || !Array.isArray(tickets) || !tickets.some(isZendeskTicket)) {
      yield row;
      continue;
    }
    const usersById = new Map([users].flat().map((user) => [String(valueAt(user, ["id"])), user]));
    for (const ticket of tickets) {
      const place = `item ${++number}`;
      if (isZendeskTicket(ticket)) {
        const ids = new Set<string>(ticket.comments.map((comment: unknown) => String(valueAt(comment, ["author_id"]))));
        yield { place, value: { users: [...ids].flatMap((id) => usersById.get(id) ?? []), ...ticket } };
      } else yield badRow(place, "file.odd_ticket");
    }
  }
}

/** One check for each public reply of an agent. What a trigger or the system wrote is left out. */
export function* checksInZendeskTicket(place: string, value: unknown): Generator<Row> {
  const ticket = Ticket.safeParse(value).data;
  if (!ticket) return yield badRow(place, "file.odd_ticket");
  const { id, tags, via, comments, requester, requester_id = requester?.id } = ticket;
  const error = comments.find((comment) => comment.error)?.error;
  if (error) return yield badRow(place, "file.comments_left_out", { name: id, field: error.slice(0, 60) });
  const users = [requester, ticket.submitter, ticket.assignee, ticket.collaborator, ticket.users].flat();
  const messages = comments
    .toSorted((a, b) => Date.parse(a.created_at ?? "") - Date.parse(b.created_at ?? "") || 0)
    .flatMap(({ author_id, body, html_body, created_at: at, ...comment }): TicketMessage[] => {
      const author = users.find((user) => user?.id === author_id);
      const isCustomer = author_id === requester_id || author?.role === "end-user";
      const role = !comment.public ? "note" : isCustomer ? "customer" : "agent";
      // A reply is checked as it was sent, with its links' targets.
      const text = role === "agent" ? html_body || body : body || html_body;
      const isSystem = !(Number(author_id) > 0) || comment.via?.channel === "rule";
      const fields = {
        author: author?.name ?? author_id,
        tags: tags?.slice(0, 50),
        channel: via?.channel ?? undefined,
      };
      return text?.trim() && !isSystem ? [{ role, text, at, place, fields }] : [];
    });
  yield* checksOf(id, messages);
}
