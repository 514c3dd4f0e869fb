// Stand-ins for Zendesk and Chatwoot, with the shapes and the paging that their docs give. No live account stands behind them.
import { madeUp } from "./made-up.ts";
import { sendJson, serve } from "./servers.ts";

const NOW = Math.floor(Date.now() / 1000);

/** `trouble` may answer a request in the helpdesk's place. */
async function standIn(route, trouble) {
  return serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://helpdesk");
    if (trouble(pathname, response)) return;
    const answer = route(pathname, Object.fromEntries(searchParams), request);
    return typeof answer === "number" ? sendJson(response, { error: answer }, answer) : sendJson(response, answer);
  });
}

/** Two at a time, by Zendesk's cursors. */
function cursorPage(name, all, query) {
  const from = Number(query["page[after]"] ?? 0);
  return {
    [name]: all.slice(from, from + 2),
    meta: { has_more: from + 2 < all.length, after_cursor: String(from + 2) },
  };
}

/** Seven tickets, one of them deleted. A token lasts for eight requests. */
export async function startZendesk(trouble = () => false) {
  const env = { ZENDESK_CLIENT_ID: "draftgate", ZENDESK_CLIENT_SECRET: madeUp("token") };
  const tickets = [1, 2, 3, 4, 5, 6, 7].map((id) => ({
    id,
    requester_id: 100,
    tags: ["hours"],
    status: id === 7 ? "deleted" : "solved",
  }));
  const users = [
    { id: 100, name: "Buyer", role: "end-user" },
    { id: 200, name: "Emma", role: "agent" },
  ];
  const comments = [
    { id: 1, author_id: 100, public: true, body: "When do you open on Saturday?" },
    { id: 2, author_id: 200, public: false, body: "A regular" },
    { id: 3, author_id: 200, public: true, body: "The shop opens at 10 am on Saturdays." },
  ];
  const articles = [
    {
      id: 1,
      title: "Hours: ../when we open",
      body: "<p>The shop opens at 10 am on Saturdays.</p>",
      html_url: "https://help.example/1",
    },
    { id: 2, title: "Unfinished", body: "<p>To do</p>", draft: true },
    { id: 3, title: "For agents", body: "<p>The alarm is by the door.</p>", user_segment_id: 5 },
  ];
  const macros = [{ title: "Thanks", actions: [{ field: "comment_value", value: "Thank you for writing." }] }];
  let token = { value: "", uses: 0 };
  const server = await standIn((path, query, { text, headers }) => {
    if (path === "/oauth/tokens") {
      if (JSON.parse(text).client_secret !== env.ZENDESK_CLIENT_SECRET) return 401;
      token = { value: madeUp("token", `${Math.random()}`), uses: 0 };
      return { access_token: token.value, token_type: "bearer" };
    }
    if (headers.authorization !== `Bearer ${token.value}` || ++token.uses > 8) return 401;
    if (path === "/api/v2/incremental/tickets/cursor") {
      if (!query.cursor && !(query.start_time < NOW - 60)) return 422;
      const from = Number(query.cursor ?? 0);
      return {
        tickets: tickets.slice(from, from + 4),
        after_cursor: String(from + 4),
        end_of_stream: from + 4 >= tickets.length,
      };
    }
    if (/^\/api\/v2\/tickets\/[1-6]\/comments$/.test(path))
      return { ...cursorPage("comments", comments, query), users };
    if (path === "/api/v2/help_center/locales") return { locales: ["en-us"], default_locale: "en-us" };
    if (path === "/api/v2/help_center/en-us/articles") return cursorPage("articles", articles, query);
    return path === "/api/v2/macros/active" ? cursorPage("macros", macros, query) : 404;
  }, trouble);
  return { ...server, env };
}

/** Three conversations of account 3, the last of them old. The first has 45 messages. */
export async function startChatwoot(trouble = () => false) {
  const env = { CHATWOOT_API_TOKEN: madeUp("token") };
  const conversations = [NOW, NOW - 60, NOW - 90 * 86_400].map((last_activity_at, i) => ({
    id: i + 1,
    labels: ["hours"],
    last_activity_at,
    meta: { channel: "Channel::WebWidget" },
  }));
  const turn = [
    { message_type: 0, content: "When do you open on Saturday?" },
    { message_type: 2, content: "Assigned to Emma" },
    { message_type: 1, private: true, content: "A regular" },
    { message_type: 0, content: null },
    { message_type: 1, content: "The shop opens at 10 am on Saturdays.", sender: { name: "Emma" } },
  ];
  const messagesOf = (id) =>
    Array.from({ length: id === "1" ? 45 : 5 }, (_, i) => ({ id: i + 1, created_at: NOW - 100 + i, ...turn[i % 5] }));
  const server = await standIn((whole, { page = 1, before = 1000, status }, { headers }) => {
    const path = whole.replace("/api/v1/accounts/3", "");
    if (headers.api_access_token !== env.CHATWOOT_API_TOKEN) return 401;
    if (path === "/conversations")
      return { data: { payload: status === "all" ? conversations.slice(page - 1, page) : [] } };
    const [, id] = /^\/conversations\/(\d)\/messages$/.exec(path) ?? [];
    if (id)
      return {
        payload: messagesOf(id)
          .filter((message) => message.id < before)
          .slice(-20),
      };
    if (path === "/portals") return { payload: [{ slug: "help" }] };
    if (path === "/portals/help/articles")
      return { payload: [{ id: 1, title: "Hours", content: "The shop opens at 10 am on Saturdays." }].slice(page - 1) };
    return path === "/canned_responses" ? [{ short_code: "thanks", content: "Thank you for writing." }] : 404;
  }, trouble);
  return { ...server, env };
}
