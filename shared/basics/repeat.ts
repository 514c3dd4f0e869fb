import { setTimeout as sleep } from "node:timers/promises";

/** Runs the step until the signal aborts, with a pause after each one that does not say that more work waits. */
export async function repeat(pause_ms: number, signal: AbortSignal, step: () => Promise<unknown>): Promise<void> {
  while (!signal.aborted) {
    // A step fails while Redis is down, and the connection has said so in the log.
    const hasMore = (await step().catch(() => false)) === true;
    if (!hasMore) await sleep(pause_ms, undefined, { signal }).catch(() => {});
  }
}
