import { hostname } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { repeat } from "../../shared/basics/repeat.ts";
import { HOUR_MS, MINUTE_MS, WEEK_MS } from "../../shared/basics/time.ts";
import { gatewaysWithoutDatabase } from "../../shared/domain/ports/heartbeats.ts";
import type { Binding, History, HistoryRow } from "../../shared/domain/ports/history.ts";
import { HistoryUnavailable, otherHistory } from "../../shared/domain/ports/history.ts";
import type { Store } from "../../shared/domain/ports/store.ts";
import { Refusal } from "../../shared/domain/refusal.ts";
import { weekOf } from "../../shared/evaluation/counts.ts";
import { weekFrom } from "../../shared/evaluation/digest.ts";
import type { Config } from "../../shared/policy/config.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";
import { indexOf } from "./check-index.ts";

export interface ArchiverPorts extends Pick<Store, "archive" | "tickets" | "heartbeats"> {
  history: History;
  config: Config;
  logger: Logger;
}

const BATCH = 200;
const PAUSE_MS = 500;
const CHORES_PAUSE_MS = 5000;
/** A process of the first release leaves the list of members first, and then ends its running jobs and requests. */
const LAST_WRITES_MS = 10_000;

/** A week's digest waits until 06:00 UTC on Monday, for the weekend's last reviews. */
const DIGEST_DELAY_MS = 6 * HOUR_MS;

export const bindingFor = async (history: History): Promise<Binding> => ({
  id: await history.identity(),
  kind: history.kind,
  host: hostname(),
});

/**
 * Until the signal aborts: copies changed records to the history, lets closed ones leave Redis, applies the retention and
 * announces the weekly digest. Any number of replicas may run, and any may die at any point.
 */
export async function runArchiver(
  { archive, history, tickets, heartbeats, config, logger }: ArchiverPorts,
  signal: AbortSignal,
): Promise<void> {
  let trouble: string | undefined;
  let firstReleaseSeenAt = 0;

  async function bound(): Promise<Binding> {
    const own = await bindingFor(history);
    const binding = await archive.bind(own);
    if (binding.id !== own.id) throw otherHistory(binding);
    return binding;
  }

  /** A record that cannot be archived stays noted, so the lag shows it, and it holds up no other. */
  const passOver = (id: string, error: unknown): void =>
    logger.warn({ id, error: describeError(error) }, "record not archived; it will be tried again");

  /** Gives the rows that the history took. */
  async function written(rows: HistoryRow[]): Promise<HistoryRow[]> {
    try {
      await history.write(rows);
      return rows;
    } catch (error) {
      // Unless the database is the cause, a row is, and halving the batch finds it.
      await history.requireWritable();
      const half = Math.floor(rows.length / 2);
      if (half > 0) return [...(await written(rows.slice(0, half))), ...(await written(rows.slice(half)))];
      passOver(rows[0]?.id as string, error);
      return [];
    }
  }

  async function copyChanges(binding: Binding): Promise<boolean> {
    const rows: HistoryRow[] = [];
    for (const { copy, read } of await archive.take(binding, BATCH)) {
      try {
        const { entry, texts } = read();
        rows.push({ ...copy, entry, index: texts && indexOf(texts) });
      } catch (error) {
        passOver(copy.id, error);
      }
      // Checks in the same process go on between two records.
      await nextTurn();
    }
    if (rows.length === 0) return false;
    await archive.settle(binding, await written(rows));
    return rows.length === BATCH || (await archive.state()).lag_ms > 4 * PAUSE_MS;
  }

  async function step(): Promise<boolean> {
    const binding = await bound();
    const members = await heartbeats.members();
    // The first release notes no change and no erase. So archiving waits until its last process has left, and then starts over.
    if (members.some(({ has_database }) => has_database === undefined)) firstReleaseSeenAt = Date.now();
    const hasFirstRelease = Date.now() - firstReleaseSeenAt < LAST_WRITES_MS;
    if (hasFirstRelease) await archive.restartCarryOver();
    const mayEvict = binding.kind === "postgres" && gatewaysWithoutDatabase(members).length === 0;
    const more = [
      await tickets.eraseNoted(),
      !hasFirstRelease && (await archive.carryOver()),
      await copyChanges(binding),
      mayEvict && (await archive.evict(binding, config.policy.history.keep_in_redis_minutes * MINUTE_MS)),
    ];
    if (trouble) logger.info("archiving goes on");
    trouble = undefined;
    return more.includes(true);
  }

  function report(error: unknown): void {
    const why = error instanceof Refusal ? error.message : "Redis is not answering, or the archiver has a fault.";
    const code = error instanceof HistoryUnavailable ? error.cause_code : describeError(error).code;
    if (why !== trouble) logger.warn({ code, at: describeError(error).at }, `Nothing is archived. ${why}`);
    trouble = why;
  }

  async function announceDigest(): Promise<void> {
    const monday = weekOf(Date.now() - DIGEST_DELAY_MS - WEEK_MS);
    const wanting = config.subscriptions.filter(({ events }) => events?.includes("digest"));
    if (wanting.length === 0) return;
    const { isCarryingOver, lag_ms } = await archive.state();
    const { items } = await history.search({ ...weekFrom(monday), limit: 1 });
    if (items.length > 0 && !isCarryingOver && lag_ms < MINUTE_MS)
      await archive.announceDigest(
        monday,
        wanting.map(({ name }) => `digest-${name}`),
      );
  }

  /** A history that Redis is no longer bound to keeps its retention too. */
  async function chores(): Promise<boolean> {
    if (await history.expire(Date.now())) return true;
    await bound();
    await archive.renewOpenItems();
    await announceDigest();
    return false;
  }

  await Promise.all([repeat(PAUSE_MS, signal, () => step().catch(report)), repeat(CHORES_PAUSE_MS, signal, chores)]);
  // The last checks before a stop need not wait for the next start.
  if (!trouble) await step().catch(report);
}
