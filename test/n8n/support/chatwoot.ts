import { madeUp } from "../../support/made-up.ts";
import { sendJson, serve } from "../../support/servers.ts";

const TYPES = ["incoming", "outgoing", "activity"];
const CONVERSATION = 7;

/** As much of Liquid as matters here: outside backticks, a quoted string is printed and any other tag vanishes. */
const rendered = (content) =>
  content.replace(/`[^`]*`|\{\{ *"([^"]*)" *\}\}|\{\{.*?\}\}|\{%.*?%\}/gs, (found, quoted) =>
    found[0] === "`" ? found : (quoted ?? ""),
  );

/**
 * A stand-in for one Chatwoot conversation, after its API reference and source. A message's type is a number in the API
 * and a name in a webhook. Every message fires the webhook, private or not, and is public unless it says otherwise.
 */
export async function startChatwoot(beforeAnswer = () => {}) {
  const token = madeUp("token");
  const messages = [];
  let fire = async () => {};

  const eventOf = ({ conversation_id, message_type, created_at, ...message }) => ({
    ...message,
    event: "message_created",
    message_type: TYPES[message_type],
    created_at: new Date(created_at * 1000).toISOString(),
    conversation: { id: conversation_id },
    account: { id: 1 },
  });

  async function add({
    content = null,
    attachments,
    message_type = "outgoing",
    private: isPrivate = false,
    age_seconds = 0,
  }) {
    const message = {
      id: 100 + messages.length,
      content: message_type === "outgoing" ? rendered(content) : content,
      attachments,
      conversation_id: CONVERSATION,
      message_type: TYPES.indexOf(message_type),
      private: isPrivate,
      created_at: Math.floor(Date.now() / 1000) - age_seconds,
    };
    messages.push(message);
    await fire(eventOf(message));
    return message;
  }

  const server = await serve(async ({ url, headers, text }, response) => {
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    // Behind nginx, a header with underscores never arrives.
    if (headers["api-access-token"] !== token) return sendJson(response, {}, 401);
    if (pathname !== `/api/v1/accounts/1/conversations/${CONVERSATION}/messages`) return sendJson(response, {}, 404);
    const before = Number(searchParams.get("before") ?? Number.POSITIVE_INFINITY);
    if (!text) return sendJson(response, { meta: {}, payload: messages.filter(({ id }) => id < before).slice(-20) });
    const message = await add(JSON.parse(text));
    await beforeAnswer(message);
    return sendJson(response, message);
  });

  return {
    url: server.url,
    token,
    add,
    eventOf,
    subscribe(post) {
      fire = post;
    },
    replies: () => messages.filter((m) => m.message_type === 1 && !m.private).map(({ content }) => content),
    notes: () => messages.filter((m) => m.private && m.content.startsWith("Draftgate")).map(({ content }) => content),
  };
}
