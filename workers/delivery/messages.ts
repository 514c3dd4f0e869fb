import { webhookFor } from "../../shared/basics/webhook.ts";
import type { CheckRecord } from "../../shared/domain/check-record.ts";
import { isVerdict, profileOf } from "../../shared/domain/check-record.ts";
import type { Destination } from "../../shared/domain/destination.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Delivery } from "../../shared/domain/ports/outbox.ts";
import { currentResult } from "../../shared/domain/release.ts";
import { faultOfCallback } from "../../shared/policy/callback-url.ts";
import type { Config } from "../../shared/policy/config.ts";
import { gapOf } from "./chats.ts";
import type { Lane } from "./lanes.ts";
import { laneTo } from "./lanes.ts";
import { noticeOf } from "./notice.ts";
import type { Attempt, Message } from "./post.ts";

/** Makes a delivery's request from the record as it is now, or says why it cannot be made. */
export type Compose = (
  delivery: Delivery,
  record: CheckRecord,
) => Promise<Message | Required<Pick<Attempt, "failure" | "isFinal">>>;

const TELEGRAM = "https://api.telegram.org";

/** Reads every destination's variables, so that a missing one stops the start. */
export function createComposer(config: Config, pagesUrl: () => Promise<string>): Compose {
  const { destinations, callback_headers_from_env } = config.policy.delivery;
  const { DRAFTGATE_WEBHOOK_SECRET } = config.environment;
  const signer = DRAFTGATE_WEBHOOK_SECRET ? webhookFor(DRAFTGATE_WEBHOOK_SECRET) : undefined;

  const headersOf = (names: Record<string, string>, setting: string): Message["headers"] =>
    Object.fromEntries(Object.entries(names).map(([header, name]) => [header, config.variable(name, setting)]));

  function urlOf({ name, kind, url, url_env, token_env = "" }: Destination): string {
    const setting = `delivery.destinations.${name}`;
    const given = url_env ? config.variable(url_env, `${setting}.url_env`) : url;
    const whole =
      kind === "telegram"
        ? `${(given ?? TELEGRAM).replace(/\/+$/, "")}/bot${config.variable(token_env, `${setting}.token_env`)}/sendMessage`
        : (given as string);
    if (!/^https?:$/.test(URL.parse(whole)?.protocol ?? ""))
      throw new InputError("invalid_config", `${url_env}, which ${setting} names, must hold a URL.`);
    return whole;
  }

  const callbackHeaders = headersOf(callback_headers_from_env, "delivery.callback_headers_from_env");
  const known = new Map(
    destinations.map((destination) => [
      destination.name,
      {
        destination,
        url: urlOf(destination),
        headers: headersOf(destination.headers_from_env, `delivery.destinations.${destination.name}.headers_from_env`),
      },
    ]),
  );

  return async ({ id, event, target, at }, record) => {
    const result = currentResult(record);
    const signed = (url: string, headers: Message["headers"], lane: Lane): Message => {
      const [subject, content] =
        event === "revoked"
          ? ["auto_send", { profile: profileOf(result) }]
          : [isVerdict(result) ? "check" : "validation", result];
      const body = JSON.stringify({ type: `${subject}.${event}`, timestamp: new Date(at).toISOString(), ...content });
      const now = new Date();
      const standard = {
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
        ...(signer && { "webhook-signature": signer.sign(id, now, body) }),
      };
      return { url, body, lane, headers: { ...headers, ...standard } };
    };
    if (target === "callback") {
      const { callback_url = "" } = record;
      const failure = faultOfCallback(callback_url, config);
      return failure
        ? { failure, isFinal: true }
        : signed(callback_url, callbackHeaders, laneTo(new URL(callback_url).origin));
    }
    const found = known.get(target);
    // While a new destination is rolled out, a later try finds a process that has it.
    if (!found) return { failure: "This process's policy does not have the destination.", isFinal: false };
    const { destination, url, headers } = found;
    if (destination.kind === "webhook") return signed(url, headers, laneTo(target));
    const pages = await pagesUrl();
    const lane = laneTo([url, destination.chat_id], gapOf(destination));
    return { url, headers, lane, isChat: true, body: JSON.stringify(noticeOf(destination, event, result, pages)) };
  };
}
