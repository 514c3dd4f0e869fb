import { z } from "zod";
import { parseJson } from "../../basics/json.ts";
import { MINUTE_MS } from "../../basics/time.ts";
import type { Row } from "../../files/row.ts";
import { checksInZendeskTicket } from "../../files/zendesk.ts";
import type { Variables } from "../../policy/environment.ts";
import type { ApiOptions } from "./api.ts";
import { ask, createApi, importFault } from "./api.ts";
import type { Helpdesk } from "./helpdesk.ts";
import { fileNameOf } from "./helpdesk.ts";

const Id = z.int();
const Things = z.array(z.looseObject({ id: Id }));
const Meta = z.object({ has_more: z.boolean(), after_cursor: z.string().nullish() }).optional();

const TicketPage = z.object({
  tickets: z.array(z.looseObject({ id: Id, status: z.string().optional() })),
  after_cursor: z.string().nullish(),
  end_of_stream: z.boolean(),
});
const Comments = z.object({ comments: Things, users: Things.default([]), meta: Meta });
const Articles = z.object({
  articles: z.array(
    z.object({
      id: Id,
      title: z.string(),
      body: z.string().nullish(),
      html_url: z.string().optional(),
      draft: z.boolean().optional(),
      user_segment_id: Id.nullish(),
      user_segment_ids: z.array(Id).nullish(),
    }),
  ),
  meta: Meta,
});
const Macros = z.object({
  macros: z.array(z.object({ title: z.string(), actions: z.array(z.unknown()) })),
  meta: Meta,
});

/** Signs in with an OAuth client, whose token is asked for again when it runs out, or with an API token. */
function credentialsFor(url: string, env: Variables): ApiOptions["credentials"] {
  const { ZENDESK_CLIENT_ID: client_id, ZENDESK_CLIENT_SECRET: client_secret, ZENDESK_EMAIL, ZENDESK_API_TOKEN } = env;
  if (!client_id || !client_secret) {
    if (!ZENDESK_EMAIL || !ZENDESK_API_TOKEN)
      throw importFault(
        "Set ZENDESK_CLIENT_ID and ZENDESK_CLIENT_SECRET to those of an admin's confidential OAuth client, or ZENDESK_EMAIL and ZENDESK_API_TOKEN.",
      );
    return async () => ({
      authorization: `Basic ${Buffer.from(`${ZENDESK_EMAIL}/token:${ZENDESK_API_TOKEN}`).toString("base64")}`,
    });
  }
  let token: string | undefined;
  return async (isRefused) => {
    if (!token || isRefused) {
      const answer = await ask(`${url}/oauth/tokens`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ grant_type: "client_credentials", client_id, client_secret, scope: "read" }),
      });
      token = z.object({ access_token: z.string() }).safeParse(parseJson(answer?.text ?? "")).data?.access_token;
      if (!token)
        throw importFault(
          `Zendesk gave no token (${answer?.status ?? "no answer"}). Check --url, ZENDESK_CLIENT_ID and ZENDESK_CLIENT_SECRET.`,
        );
    }
    return { authorization: `Bearer ${token}` };
  };
}

export function zendesk(url: string, env: Variables, onPause: ApiOptions["onPause"]): Helpdesk {
  const cure = "Check the credentials, and that they are an admin's.";
  const api = createApi({ url, credentials: credentialsFor(url, env), cure, onPause });

  /** A list that is not there, such as the comments of a ticket that was just deleted, has no pages. */
  async function* pages<Page extends { meta?: z.infer<typeof Meta> }>(
    path: string,
    schema: z.ZodType<Page>,
    query = {},
  ): AsyncGenerator<Page> {
    for (let after: string | undefined; ; ) {
      const page = await api.getIfThere(path, { ...query, "page[size]": 100, "page[after]": after }, schema);
      if (page) yield page;
      if (!page?.meta?.has_more || !page.meta.after_cursor || page.meta.after_cursor === after) return;
      after = page.meta.after_cursor;
    }
  }

  async function checksOfTicket(ticket: { id: number }): Promise<Row[]> {
    const whole = { ...ticket, comments: [] as object[], users: [] as object[] };
    for await (const { comments, users } of pages(`/api/v2/tickets/${ticket.id}/comments`, Comments, {
      include: "users",
    })) {
      whole.comments.push(...comments);
      whole.users.push(...users);
    }
    return [...checksInZendeskTicket(`ticket ${ticket.id}`, whole)];
  }

  return {
    async tickets(since_ms, cursor) {
      // Zendesk refuses a start within the last minute, and leaves out its own AI's tickets unless asked for all.
      const start_time = cursor
        ? undefined
        : Math.max(0, Math.floor(Math.min(since_ms, Date.now() - 2 * MINUTE_MS) / 1000));
      const page = await api.get(
        "/api/v2/incremental/tickets/cursor",
        { start_time, cursor, support_type_scope: "all" },
        TicketPage,
      );
      return {
        tickets: page.tickets
          .filter(({ status }) => status !== "deleted")
          .map((ticket) => ({ id: String(ticket.id), checks: () => checksOfTicket(ticket) })),
        next: page.end_of_stream ? undefined : (page.after_cursor ?? undefined),
      };
    },

    async *articles() {
      const { locales = [] } =
        (await api.getIfThere("/api/v2/help_center/locales", {}, z.object({ locales: z.array(z.string()) }))) ?? {};
      for (const locale of locales)
        for await (const { articles } of pages(`/api/v2/help_center/${encodeURIComponent(locale)}/articles`, Articles))
          for (const { id, title, body, html_url: url, draft, user_segment_id, user_segment_ids } of articles) {
            // An article for some users only may be for agents alone.
            const internal = Boolean(user_segment_id || user_segment_ids?.length);
            if (!draft && body) yield { name: fileNameOf(locale, id, title), title, url, internal, body, isHtml: true };
          }
    },

    async macros() {
      const all: object[] = [];
      for await (const { macros } of pages("/api/v2/macros/active", Macros)) all.push(...macros);
      return all;
    },
  };
}
