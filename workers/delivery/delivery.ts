import { repeat } from "../../shared/basics/repeat.ts";
import { HOUR_MS } from "../../shared/basics/time.ts";
import { within } from "../../shared/basics/within.ts";
import type { Heartbeats } from "../../shared/domain/ports/heartbeats.ts";
import type { HistoryReader } from "../../shared/domain/ports/history.ts";
import type { Delivery, Outbox } from "../../shared/domain/ports/outbox.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import { DELIVERY } from "../../shared/domain/topology.ts";
import type { Config } from "../../shared/policy/config.ts";
import { pagesUrl } from "../../shared/runtime/pages-url.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";
import type { Metrics } from "../../shared/runtime/telemetry/metrics.ts";
import { createLanes } from "./lanes.ts";
import { createComposer } from "./messages.ts";
import { type Attempt, post } from "./post.ts";

export interface DeliveryPorts {
  config: Config;
  outbox: Outbox;
  heartbeats: Heartbeats;
  history: HistoryReader;
  records: Pick<Records, "readRecord">;
  enqueue(id: string): Promise<void>;
  metrics: Pick<Metrics, "deliveryTried">;
  logger: Logger;
}

export interface Courier {
  /** One try of one delivery. */
  deliver(id: string): Promise<void>;
  /** Until the signal aborts, moves what is due from the outbox to the queue. */
  relay(signal: AbortSignal): Promise<void>;
}

const BATCH = 200;
const PAUSE_MS = 200;
/** A delivery whose job was lost comes due again after this. */
const LEASE_MS = DELIVERY.timeout_ms + 5000;

/** The pause doubles from a second up to an hour, and is cut by up to half at random. The last try is at the very end. */
export function nextTryAt(
  { since, attempts }: Pick<Delivery, "since" | "attempts">,
  attempt: Attempt,
  retry_hours: number,
  now: number,
): number | undefined {
  const end = since + retry_hours * HOUR_MS;
  if (!attempt.failure || attempt.isFinal || now >= end) return undefined;
  const pause = Math.min(HOUR_MS, 1000 * 2 ** attempts) * (0.5 + Math.random() / 2);
  return Math.ceil(Math.min(end, now + Math.max(pause, attempt.retry_after_ms ?? 0)));
}

export function createCourier({
  config,
  outbox,
  heartbeats,
  history,
  records,
  enqueue,
  metrics,
  logger,
}: DeliveryPorts): Courier {
  const compose = createComposer(config, {
    readRecord: records.readRecord,
    history,
    pagesUrl: () => pagesUrl(config, heartbeats),
  });
  const inLane = createLanes(outbox);
  return {
    async deliver(id) {
      const delivery = await outbox.begin(id);
      const message = delivery && (await compose(delivery));
      if (!message) return;
      const attempt = "failure" in message ? message : await inLane(id, message.lane, () => post(message));
      if (!attempt) return;
      const { failure } = attempt;
      const retry_at = nextTryAt(delivery, attempt, config.policy.delivery.retry_hours, Date.now());
      await outbox.settle(delivery, { failure, retry_at });
      const outcome = !failure ? "delivered" : retry_at ? "retried" : "dead";
      metrics.deliveryTried(outcome);
      // A URL may be a secret, but a callback's origin is on the allow-list.
      const origin = delivery.target === "callback" && "url" in message ? new URL(message.url).origin : undefined;
      logger[failure ? "warn" : "info"](
        { id, origin, outcome, attempt: delivery.attempts + 1, failure },
        "delivery tried",
      );
    },

    relay: (signal) =>
      repeat(PAUSE_MS, signal, async () => {
        const due = await outbox.takeDue(BATCH, LEASE_MS);
        await within(2000, Promise.all(due.map(enqueue)));
        return due.length === BATCH;
      }),
  };
}
