import type { Turn } from "../../../shared/domain/check-request.ts";
import { type Helpdesk, isBlank, isSameText, type Ticket } from "../core/helpdesk.ts";
import { changesBetween, plainTextOf, rangeOf } from "../core/rich-text.ts";
import type { ZendeskClient } from "./client.ts";

interface Entry {
  author?: { role?: string };
  channel?: { name?: string };
  message?: { content?: string | null; contentType?: string | null };
  timestamp?: string;
}

interface Paths {
  "comment.text": string | null;
  "comment.type": string;
  "comment.attachments": { filename?: string }[];
  "ticket.id": number | null;
  "ticket.subject": string | null;
  "ticket.conversation": Entry[];
  "ticket.requester": { name?: string; email?: string } | null;
  "ticket.tags": string[];
  currentUser: { name?: string };
}

const ROLES: Record<string, Turn["role"]> = { "end-user": "customer", agent: "agent", admin: "agent" };
const MOST_TAGS = 50;
const LONGEST_TAG = 100;

/** A parsed document runs no script and loads nothing. */
const parsed = (html: string): HTMLElement => new DOMParser().parseFromString(html, "text/html").body;

function turnsOf({ author, channel, message, timestamp }: Entry): Turn[] {
  const role = channel?.name === "internal" ? "note" : ROLES[author?.role ?? ""];
  const content = message?.content ?? "";
  const text = message?.contentType === "text/plain" ? content : plainTextOf(parsed(content));
  return role && !isBlank(text) ? [{ role, text, at: timestamp }] : [];
}

function ticketOf(values: Partial<Paths>): Ticket {
  const history = (values["ticket.conversation"] ?? [])
    .flatMap(turnsOf)
    .sort((one, other) => Date.parse(one.at ?? "") - Date.parse(other.at ?? "") || 0);
  const requester = values["ticket.requester"];
  const id = values["ticket.id"];
  return {
    ticket_id: id ? String(id) : undefined,
    history,
    // A ticket that the agent opens has no customer's message, and its subject is the nearest thing to one.
    customer_message: id ? undefined : (values["ticket.subject"] ?? undefined),
    customer_context: requester ? { customer_name: requester.name, customer_email: requester.email } : undefined,
    author: values.currentUser?.name,
    tags: values["ticket.tags"]?.filter((tag) => tag.length <= LONGEST_TAG).slice(0, MOST_TAGS),
    attachments: values["comment.attachments"]?.map(({ filename }) => ({ name: filename ?? "file" })),
    channel: "zendesk",
  };
}

function putText(range: Range, text: string): void {
  range.deleteContents();
  const lines = document.createDocumentFragment();
  for (const [index, line] of text.split(/\r?\n/).entries())
    lines.append(...(index > 0 ? [document.createElement("br")] : []), line);
  range.insertNode(lines);
}

/** The HTML, changed so that it reads as `text`. Where changing its words does not give that, the formatting goes. */
function rewritten(html: string, text: string): string {
  const body = parsed(html);
  for (const change of changesBetween(plainTextOf(body), text)) putText(rangeOf(body, change), change.words);
  if (!isSameText(plainTextOf(body), text)) {
    const everything = body.ownerDocument.createRange();
    everything.selectNodeContents(body);
    putText(everything, text);
  }
  return body.innerHTML;
}

export function composerOf(client: ZendeskClient): Helpdesk {
  async function comment(): Promise<{ html: string; isNote: boolean }> {
    const values = await client.get<Paths>(["comment.text", "comment.type"]);
    if (values["comment.text"] === undefined) throw new Error("Zendesk did not give the comment's text.");
    return { html: values["comment.text"] ?? "", isNote: values["comment.type"] === "internalNote" };
  }
  const setHtml = async (html: string): Promise<void> => {
    await client.set("comment.text", html);
  };
  return {
    async read() {
      const { html, isNote } = await comment();
      return { text: plainTextOf(parsed(html)), isNote };
    },
    ticket: async () =>
      ticketOf(
        await client.get<Paths>([
          "ticket.id",
          "ticket.subject",
          "ticket.conversation",
          "ticket.requester",
          "ticket.tags",
          "comment.attachments",
          "currentUser",
        ]),
      ),
    async write(text) {
      const { html } = await comment();
      await setHtml(rewritten(html, text));
      return () => setHtml(html);
    },
  };
}
