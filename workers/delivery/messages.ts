import { isVerdict, profileOf } from "../../shared/domain/check-record.ts";
import type { Destination } from "../../shared/domain/destination.ts";
import type { HistoryReader } from "../../shared/domain/ports/history.ts";
import type { Delivery } from "../../shared/domain/ports/outbox.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import { currentResult } from "../../shared/domain/release.ts";
import { mondayOfDigest } from "../../shared/domain/submission.ts";
import { digestOf } from "../../shared/evaluation/digest.ts";
import { faultOfCallback } from "../../shared/policy/callback-url.ts";
import type { Config } from "../../shared/policy/config.ts";
import { gapOf } from "./chats.ts";
import { laneTo } from "./lanes.ts";
import { digestNoticeOf, noticeOf } from "./notice.ts";
import type { Attempt, Message } from "./post.ts";
import { targetsOf } from "./targets.ts";

/** Makes a delivery's request from what is stored now, or says why it cannot be made. Undefined when its record is gone. */
export type Compose = (
  delivery: Delivery,
) => Promise<Message | Required<Pick<Attempt, "failure" | "isFinal">> | undefined>;

export interface ComposerPorts {
  readRecord: Records["readRecord"];
  history: HistoryReader;
  pagesUrl(): Promise<string>;
}

export function createComposer(config: Config, { readRecord, history, pagesUrl }: ComposerPorts): Compose {
  const { signer, callbackHeaders, known } = targetsOf(config);

  function signed({ id, at }: Delivery, type: string, content: object, to: Omit<Message, "body">): Message {
    const body = JSON.stringify({ type, timestamp: new Date(at).toISOString(), ...content });
    const now = new Date();
    const standard = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      ...(signer && { "webhook-signature": signer.sign(id, now, body) }),
    };
    return { ...to, body, headers: { ...to.headers, ...standard } };
  }

  /** `notice` makes a chat's body from the address of the pages. */
  async function toDestination(
    delivery: Delivery,
    [type, content]: [string, object],
    notice: (destination: Destination, pages: string) => object,
  ): ReturnType<Compose> {
    const found = known.get(delivery.target);
    // While a new destination is rolled out, a later try finds a process that has it.
    if (!found) return { failure: "This process's policy does not have the destination.", isFinal: false };
    const { destination, url, headers } = found;
    if (destination.kind === "webhook")
      return signed(delivery, type, content, { url, headers, lane: laneTo(delivery.target) });
    const lane = laneTo([url, destination.chat_id], gapOf(destination));
    return { url, headers, lane, isChat: true, body: JSON.stringify(notice(destination, await pagesUrl())) };
  }

  /** It is made at each try, so that it never holds what has been erased. */
  async function digestMessage(delivery: Delivery): ReturnType<Compose> {
    try {
      const { profiles } = known.get(delivery.target)?.destination ?? {};
      const digest = await digestOf(mondayOfDigest(delivery.record_id), profiles, history);
      return await toDestination(delivery, ["digest.weekly", digest], (to, pages) => digestNoticeOf(to, digest, pages));
    } catch (error) {
      if (error instanceof Refusal) return { failure: error.message, isFinal: false };
      throw error;
    }
  }

  return async (delivery) => {
    const { event, target, record_id } = delivery;
    if (event === "digest") return digestMessage(delivery);
    const record = await readRecord(record_id);
    if (!record) return undefined;
    const result = currentResult(record);
    const news: [string, object] =
      event === "revoked"
        ? ["auto_send.revoked", { profile: profileOf(result) }]
        : [`${isVerdict(result) ? "check" : "validation"}.${event}`, result];
    if (target !== "callback") return toDestination(delivery, news, (to, pages) => noticeOf(to, event, result, pages));
    const { callback_url: url = "" } = record;
    const failure = faultOfCallback(url, config);
    return failure
      ? { failure, isFinal: true }
      : signed(delivery, ...news, { url, headers: callbackHeaders, lane: laneTo(new URL(url).origin) });
  };
}
