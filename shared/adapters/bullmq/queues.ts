import { DelayedError, type Job, Queue, UnrecoverableError, Worker, type WorkerOptions } from "bullmq";
import { within } from "../../basics/within.ts";
import { InputError } from "../../domain/input-error.ts";
import type { Sample } from "../../domain/ports/meter.ts";
import type { Queues } from "../../domain/ports/queues.ts";
import { LATER } from "../../domain/ports/queues.ts";
import { QUEUES, type QueueName } from "../../domain/topology.ts";
import { describeError } from "../../runtime/telemetry/errors.ts";
import type { Logger } from "../../runtime/telemetry/logger.ts";
import type { Connections } from "../redis/connections.ts";

/** A killed worker's job is redone within lockDuration + 2 × stalledInterval. Several stalls need not be a job's own fault. */
const RECOVERY = { lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 5 };
/** BullMQ runs jobs with no priority before all that have one. */
const BULK_PRIORITY = 100;
const KEEP_CALLERS_JOBS = { age: 86_400, count: 10_000 };
const LOOK_AGAIN_MS = 1000;
const JOBS_AT_ONCE = 200;

export function createQueues({ queue: connection, prefix }: Connections, logger: Logger): Queues {
  const queues = new Map<QueueName, Queue>();
  const workers: Worker[] = [];

  function queueOf(name: QueueName): Queue {
    const streams = name === "checks" ? undefined : { events: { maxLen: 100 } };
    const queue = queues.get(name) ?? new Queue(name, { connection, prefix, streams }).on("error", () => {});
    queues.set(name, queue);
    return queue;
  }

  function start(
    name: QueueName,
    options: Partial<WorkerOptions>,
    process: (job: Job, token?: string) => Promise<unknown>,
  ): Worker {
    const worker = new Worker(name, process, { connection, prefix, runRetryDelay: 1000, ...RECOVERY, ...options });
    workers.push(worker);
    return worker.on("error", (error) => logger.debug({ queue: name, error: describeError(error) }, "queue error"));
  }

  return {
    async enqueue(name, id, isBulk) {
      await queueOf(name).add(
        name,
        {},
        { jobId: id, priority: isBulk ? BULK_PRIORITY : undefined, removeOnComplete: true, removeOnFail: true },
      );
    },

    work(name, concurrency, meter, handle) {
      const worker = start(name, { concurrency }, (job) => {
        meter.jobWaited(name, Math.max(0, Date.now() - job.timestamp) / 1000);
        return handle(job.id as string);
      });
      worker.on("stalled", (id) => meter.jobStalled(name, id));
      worker.on("failed", (job, error) => {
        meter.jobFailed(name, job?.id ?? "", error);
        logger.warn(
          { queue: name, id: job?.id, error: describeError(error) },
          "job failed; the sweeper will add it again",
        );
      });
    },

    workForCallers(concurrency, handle) {
      start(
        "checks",
        { concurrency, removeOnComplete: KEEP_CALLERS_JOBS, removeOnFail: KEEP_CALLERS_JOBS },
        async (job, token) => {
          const result = await handle({
            id: job.id as string,
            name: job.name,
            data: job.data,
            replaceData: (data) => job.updateData(data),
          }).catch((error) => {
            if (error instanceof InputError) throw new UnrecoverableError(`${error.code}: ${error.message}`);
            logger.warn({ queue: "checks", error: describeError(error) }, "job put off");
            return LATER;
          });
          if (result !== LATER) return result;
          await job.moveToDelayed(Date.now() + LOOK_AGAIN_MS, token);
          throw new DelayedError();
        },
      );
    },

    async forgetCallersJobs(ids) {
      const queue = queueOf("checks");
      await Promise.all(ids.map((id) => queue.remove(id)));
      for (let from = "-"; ; ) {
        const events = await connection.xrange(queue.toKey("events"), from, "+", "COUNT", 1000);
        if (events.length === 0) return;
        const theirs = events.filter(([, fields]) => ids.includes(fields[fields.indexOf("jobId") + 1] as string));
        if (theirs.length > 0) await connection.xdel(queue.toKey("events"), ...theirs.map(([id]) => id));
        from = `(${events.at(-1)?.[0]}`;
      }
    },

    async removeWaitingCallersJobs(matches) {
      const queue = queueOf("checks");
      const ids = await queue.getRanges(["waiting", "prioritized", "delayed", "waiting-children"], 0, -1);
      let removed = 0;
      for (let from = 0; from < ids.length; from += JOBS_AT_ONCE) {
        const jobs = await Promise.all(ids.slice(from, from + JOBS_AT_ONCE).map((id) => queue.getJob(id)));
        for (const job of jobs) if (job && matches(job.data)) removed += await queue.remove(job.id as string);
      }
      return removed;
    },

    async expireCallersJobs() {
      const queue = queueOf("checks");
      const age_ms = KEEP_CALLERS_JOBS.age * 1000;
      for (const state of ["completed", "failed"] as const) await queue.clean(age_ms, 0, state);
      await connection.xtrim(queue.toKey("events"), "MINID", Date.now() - age_ms);
    },

    async depths() {
      if (connection.status !== "ready") return [];
      const counting = QUEUES.map(async (name): Promise<Sample[]> => {
        const {
          waiting = 0,
          prioritized = 0,
          active = 0,
          delayed = 0,
        } = await queueOf(name).getJobCounts("waiting", "prioritized", "active", "delayed");
        return Object.entries({ waiting, bulk: prioritized, active, delayed }).map(([state, count]) => [
          { queue: name, state },
          count,
        ]);
      });
      return (await Promise.all(counting)).flat();
    },

    async close(grace_ms) {
      // close() waits for Redis and for every running job, with no timeout of its own.
      const closed = Promise.all(workers.map((worker) => worker.close()));
      const redisGone = new Promise((resolve) => connection.once("close", resolve));
      await within(connection.status === "ready" ? grace_ms : 0, Promise.race([closed, redisGone]));
      await within(1000, Promise.all([...queues.values()].map((queue) => queue.close())));
    },
  };
}
