import { repeat } from "../../shared/basics/repeat.ts";
import { HOUR_MS } from "../../shared/basics/time.ts";
import { within } from "../../shared/basics/within.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import type { QueuedRunner } from "../../shared/runtime/queued.ts";
import { describeError } from "../../shared/runtime/telemetry/errors.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";

export interface SweeperPorts extends Pick<QueuedRunner, "drive" | "finishOverdue"> {
  takeDue: Records["takeDue"];
  expireCallersJobs(): Promise<void>;
  logger: Logger;
}

const BATCH = 100;
const PAUSE_MS = 250;

/** Until the signal aborts: adds the lost jobs of pending work again, finishes what is past its deadline, and clears old jobs. */
export async function sweep(
  { takeDue, drive, finishOverdue, expireCallersJobs, logger }: SweeperPorts,
  signal: AbortSignal,
): Promise<void> {
  async function sweepDue(): Promise<boolean> {
    const due = await takeDue(BATCH);
    const work = due.map(({ id, isOverdue, finishedStages, isBulk }) =>
      (isOverdue ? finishOverdue(id) : drive(id, finishedStages, isBulk)).catch((error) =>
        logger.warn({ id, error: describeError(error) }, "sweep failed; it will be tried again"),
      ),
    );
    await within(2000, Promise.all(work));
    return due.length === BATCH;
  }
  await Promise.all([
    repeat(PAUSE_MS, signal, sweepDue),
    repeat(HOUR_MS, signal, () => within(2000, expireCallersJobs())),
  ]);
}
