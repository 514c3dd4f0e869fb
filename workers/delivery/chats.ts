import { parseJson, valueAt } from "../../shared/basics/json.ts";
import type { Destination } from "../../shared/domain/destination.ts";
import type { Attempt } from "./post.ts";

/** Both take a message a second in one chat. Telegram takes 20 a minute in a group or a channel, whose id starts with - or @. */
export const gapOf = ({ kind, chat_id = "" }: Destination): number =>
  kind === "telegram" && /^[-@]/.test(chat_id) ? 3000 : 1000;

/** A chat's own word for what is wrong. A proxy's page, which may repeat the URL, is not read as one. */
function causeIn(answer: string): string | undefined {
  if (/^[a-z]+(?:_[a-z]+){1,6}$/.test(answer.trim())) return answer.trim();
  const error = parseJson(answer);
  const moved = valueAt(error, ["parameters", "migrate_to_chat_id"]);
  if (typeof moved === "number") return `the group is now a supergroup, so set chat_id to ${moved}`;
  const description = valueAt(error, ["description"]);
  return typeof description === "string" ? /^[A-Za-z_ :,'-]{1,120}/.exec(description)?.[0].trim() : undefined;
}

/** What Slack's or Telegram's refusal means. One that names a cause, such as a chat that is gone, will not pass by itself. */
export function chatRefusal(status: number, answer: string): Attempt | undefined {
  const cause = [400, 401, 403, 404, 410].includes(status) && causeIn(answer);
  return cause ? { failure: `The chat answered ${status}: ${cause}.`, isFinal: true } : undefined;
}
