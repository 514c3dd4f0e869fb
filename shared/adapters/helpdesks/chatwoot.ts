import { z } from "zod";
import type { TicketMessage } from "../../files/conversation.ts";
import { checksOf } from "../../files/conversation.ts";
import type { Row } from "../../files/row.ts";
import type { Variables } from "../../policy/environment.ts";
import type { ApiOptions } from "./api.ts";
import { createApi, importFault } from "./api.ts";
import type { Helpdesk } from "./helpdesk.ts";
import { fileNameOf } from "./helpdesk.ts";

const Conversation = z.object({
  id: z.int(),
  labels: z.array(z.string()).optional(),
  last_activity_at: z.number().optional(),
  meta: z.object({ channel: z.string().nullish() }).optional(),
});
const Conversations = z.object({ data: z.object({ payload: z.array(Conversation) }) });

const ChatMessage = z.object({
  id: z.int(),
  content: z.string().nullish(),
  /** 0 came in and 1 went out. 2 is an activity, and 3 an automatic template. */
  message_type: z.int(),
  private: z.boolean().default(false),
  created_at: z.number(),
  sender: z.object({ name: z.string().nullish() }).nullish(),
});
const Messages = z.object({ payload: z.array(ChatMessage) });
const Portals = z.object({ payload: z.array(z.object({ slug: z.string() })) });
const Articles = z.object({
  payload: z.array(z.object({ id: z.int(), title: z.string(), content: z.string().nullish() })),
});
const CannedResponses = z.array(z.object({ short_code: z.string(), content: z.string() }));

/** The messages come so many at a time, the latest first. */
const MESSAGES_IN_A_PAGE = 20;

export function chatwoot(url: string, account: number, env: Variables, onPause: ApiOptions["onPause"]): Helpdesk {
  const { CHATWOOT_API_TOKEN: api_access_token } = env;
  if (!api_access_token)
    throw importFault("Set CHATWOOT_API_TOKEN to an administrator's access token. A bot's cannot list messages.");
  const cure = "Check CHATWOOT_API_TOKEN and --account. Behind nginx, set underscores_in_headers on.";
  const api = createApi({
    url: `${url}/api/v1/accounts/${account}`,
    credentials: async () => ({ api_access_token }),
    cure,
    onPause,
  });

  async function checksOfConversation({ id, labels, meta }: z.infer<typeof Conversation>): Promise<Row[]> {
    const all = new Map<number, z.infer<typeof ChatMessage>>();
    for (let before: number | undefined; ; ) {
      const { payload = [] } = (await api.getIfThere(`/conversations/${id}/messages`, { before }, Messages)) ?? {};
      const fresh = payload.filter((message) => !all.has(message.id));
      for (const message of fresh) all.set(message.id, message);
      if (fresh.length < MESSAGES_IN_A_PAGE) break;
      before = Math.min(...fresh.map((message) => message.id));
    }
    const messages = [...all.values()]
      .filter(({ message_type, content }) => message_type <= 1 && content?.trim())
      .sort((a, b) => a.created_at - b.created_at || a.id - b.id)
      .map(
        (message): TicketMessage => ({
          role: message.private ? "note" : message.message_type === 0 ? "customer" : "agent",
          text: message.content as string,
          at: new Date(message.created_at * 1000).toISOString(),
          place: `conversation ${id}`,
          fields: {
            author: message.sender?.name ?? undefined,
            tags: labels?.slice(0, 50),
            channel: meta?.channel?.replace("Channel::", "").toLowerCase(),
          },
        }),
      );
    return [...checksOf(String(id), messages)];
  }

  return {
    async tickets(since_ms, cursor = "1") {
      const { payload } = (await api.get("/conversations", { status: "all", page: cursor }, Conversations)).data;
      // They come by their last activity, the latest first.
      const recent = payload.filter(
        ({ last_activity_at = Number.POSITIVE_INFINITY }) => last_activity_at * 1000 >= since_ms,
      );
      return {
        tickets: recent.map((each) => ({ id: String(each.id), checks: () => checksOfConversation(each) })),
        next: recent.length > 0 ? String(Number(cursor) + 1) : undefined,
      };
    },

    async *articles() {
      for (const { slug } of (await api.getIfThere("/portals", {}, Portals))?.payload ?? []) {
        const seen = new Set<number>();
        for (let page = 1; ; page++) {
          const { payload } = await api.get(
            `/portals/${encodeURIComponent(slug)}/articles`,
            { status: "published", page },
            Articles,
          );
          const fresh = payload.filter(({ id }) => !seen.has(id));
          if (fresh.length === 0) break;
          for (const { id, title, content } of fresh) {
            seen.add(id);
            if (content) yield { name: fileNameOf(slug, id, title), title, body: content, isHtml: false };
          }
        }
      }
    },

    macros: () => api.get("/canned_responses", {}, CannedResponses),
  };
}
