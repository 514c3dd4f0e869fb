import { Queue } from "bullmq";
import type { Failure } from "../../domain/ports/failures.ts";
import { QUEUES, type QueueName } from "../../domain/topology.ts";
import type { Connections } from "../redis/connections.ts";

export interface Wait {
  queue: QueueName;
  state: "waiting" | "bulk";
  /** 0 when no job waits. */
  seconds: number;
}

/** Reads the queues and changes nothing. BullMQ's commands wait for Redis, so the caller sets a time limit. */
export interface Inspector {
  /** How long the next job of each queue has waited. */
  oldest(): Promise<Wait[]>;
  /** The jobs that callers added themselves and that failed, the newest first. */
  failedCallersJobs(most: number): Promise<Failure[]>;
}

const STATES = { waiting: "waiting", bulk: "prioritized" } as const;

export function createInspector({ queue: connection, prefix }: Connections): Inspector {
  const queues = new Map<QueueName, Queue>();

  function queueOf(name: QueueName): Queue {
    const queue =
      queues.get(name) ?? new Queue(name, { connection, prefix, skipMetasUpdate: true }).on("error", () => {});
    queues.set(name, queue);
    return queue;
  }

  // A caller's job may hold megabytes of raw text, so only single fields of a job are read.
  const fieldsOf = (name: QueueName, id: string, ...fields: string[]): Promise<(string | null)[]> =>
    connection.hmget(queueOf(name).toKey(id), ...fields);

  async function waitOf(queue: QueueName, state: Wait["state"]): Promise<Wait> {
    const [id] = await queueOf(queue).getRanges([STATES[state]], 0, 0, true);
    // A job that was put back has waited since its last start.
    const since = id ? Math.max(...(await fieldsOf(queue, id, "timestamp", "processedOn")).map(Number)) : 0;
    return { queue, state, seconds: since ? Math.max(0, Date.now() - since) / 1000 : 0 };
  }

  return {
    oldest: async () =>
      connection.status === "ready"
        ? Promise.all(QUEUES.flatMap((queue) => [waitOf(queue, "waiting"), waitOf(queue, "bulk")]))
        : [],

    async failedCallersJobs(most) {
      const ids = await queueOf("checks").getRanges(["failed"], 0, most - 1);
      const reading = ids.map(async (id): Promise<Failure[]> => {
        const [at, detail] = await fieldsOf("checks", id, "finishedOn", "failedReason");
        if (!at || !detail) return [];
        const reason = /^[a-z_]+: /.test(detail) ? "refused" : "job_failed";
        return [{ at: new Date(Number(at)).toISOString(), stage: "checks", id, reason, error: { detail } }];
      });
      return (await Promise.all(reading)).flat();
    },
  };
}
