import { EventEmitter } from "node:events";
import { within } from "../../basics/within.ts";
import type { Records, Waiter } from "../../domain/ports/records.ts";
import type { Connections } from "./connections.ts";
import { doneChannel } from "./records.ts";

/** A message can be lost while the subscriber reconnects, so a wait also looks for itself this often. */
const POLL_MS = 1000;

export function createWaiter({ subscriber, prefix }: Connections, records: Records): Waiter {
  const done = new EventEmitter().setMaxListeners(0);
  let isReleased = false;
  subscriber.on("message", (_channel, id) => done.emit(id));
  subscriber.subscribe(doneChannel(prefix)).catch(() => {});

  return {
    async read(id, wait_ms, isNew = false) {
      const until = Date.now() + wait_ms;
      for (let isPending = isNew && wait_ms > 0 && !isReleased; ; isPending = false) {
        // Listening starts before the read, so that a result which lands in between is not missed.
        let wake = (): void => {};
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        done.once(id, wake);
        try {
          if (!isPending) {
            const found = await records.read(id);
            if (!found || "result" in found || isReleased || Date.now() >= until) return found;
          }
          await within(Math.min(POLL_MS, until - Date.now()), woken);
        } finally {
          done.off(id, wake);
        }
      }
    },
    release() {
      isReleased = true;
      for (const id of done.eventNames()) done.emit(id);
    },
  };
}
