import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS, HOUR_MS } from "../../basics/time.ts";
import type { FailureReason } from "../../domain/failure.ts";
import type { Counters } from "../../domain/ports/counters.ts";
import type { PolicyFile } from "../../policy/policy-file.ts";
import type { Endpoint, Reply } from "./endpoint.ts";

/** Stands before one endpoint for the whole fleet: the spending cap, the circuit breaker and the rate limit. */
export interface Guard {
  /** Waits for a turn, at most for the endpoint's timeout. Gives the reason when there is none to be had. */
  admit(signal: AbortSignal): Promise<FailureReason | undefined>;
  record(reply: Reply, cost_usd: number): Promise<void>;
}

/** Faults of the endpoint. A refusal or a bad reply is about one ticket, and opens no circuit. */
const OUTAGES: FailureReason[] = ["timeout", "unreachable", "provider_error", "quota_exhausted", "unauthorized"];
const USUAL_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = HOUR_MS;

/** The counter of what all models have cost today, in US dollars. */
export const spentKey = (): string => `spent:${Math.floor(Date.now() / DAY_MS)}`;

export function createGuard(
  name: string,
  { settings }: Endpoint,
  { daily_cap_usd, breaker }: PolicyFile["models"],
  counters: Counters,
): Guard {
  const keys = { paused: `${name}:paused_until`, open: `${name}:open_until`, failures: `${name}:failures` };

  /** The minute's allowance is spread over short windows, since providers enforce it so. */
  const waitForTurn = async (): Promise<number> => {
    if (!settings.requests_per_minute) return 0;
    const allowed = Math.ceil(settings.requests_per_minute / 60);
    const window = (allowed * 60_000) / settings.requests_per_minute;
    const now = Date.now();
    return (await counters.add(`${name}:rate:${Math.floor(now / window)}`, 1, Math.ceil(window * 2))) > allowed
      ? window - (now % window)
      : 0;
  };

  async function recordHealth(reply: Reply): Promise<void> {
    const pause_ms = Math.ceil(breaker.pause_seconds * 1000);
    if (reply.ok) return counters.set(keys.failures, 0, pause_ms);
    const asked = Math.ceil(
      Math.min(reply.retry_after_ms ?? (reply.reason === "rate_limited" ? USUAL_PAUSE_MS : 0), LONGEST_PAUSE_MS),
    );
    if (asked > 0) await counters.set(keys.paused, Date.now() + asked, asked);
    // The count outlives the pause, so that one more failure after it opens the circuit again.
    if (OUTAGES.includes(reply.reason) && (await counters.add(keys.failures, 1, 2 * pause_ms)) >= breaker.failures)
      await counters.set(keys.open, Date.now() + pause_ms, pause_ms);
  }

  return {
    async admit(signal) {
      const patience = Date.now() + settings.timeout_ms;
      while (!signal.aborted) {
        const [spent = 0, openUntil = 0, pausedUntil = 0] = await counters.get([spentKey(), keys.open, keys.paused]);
        if (daily_cap_usd !== undefined && spent >= daily_cap_usd) return "spend_cap";
        if (openUntil > Date.now()) return "circuit_open";
        const wait = pausedUntil > Date.now() ? pausedUntil - Date.now() : await waitForTurn();
        if (wait <= 0) return undefined;
        if (Date.now() + wait > patience) return "rate_limited";
        await sleep(wait + 1, undefined, { signal }).catch(() => {});
      }
      return "deadline";
    },

    async record(reply, cost_usd) {
      await Promise.all([cost_usd > 0 && counters.add(spentKey(), cost_usd, 2 * DAY_MS), recordHealth(reply)]);
    },
  };
}
