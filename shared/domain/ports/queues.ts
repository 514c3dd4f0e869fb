import type { QueueName } from "../topology.ts";
import type { JobMeter, Sample } from "./meter.ts";

/** A job that a caller added itself. */
export interface CallersJob {
  id: string;
  name: string;
  data: unknown;
  replaceData(data: unknown): Promise<void>;
}

/** What a handler of a caller's job gives when there is no result yet. */
export const LATER = Symbol("later");

export interface CallersJobs {
  /** A caller's job holds its result, and so does BullMQ's event for it. This removes both. */
  forgetCallersJobs(ids: string[]): Promise<void>;
  /** Does the same for all that are over a day old. BullMQ does it only when another job ends. */
  expireCallersJobs(): Promise<void>;
  /** Removes the jobs that no gateway has taken yet and whose request matches. Gives how many. */
  removeWaitingCallersJobs(matches: (request: unknown) => boolean): Promise<number>;
}

export interface Queues extends CallersJobs {
  /** Adds the job for a record, unless it is already there. */
  enqueue(queue: QueueName, id: string, isBulk: boolean): Promise<void>;
  /** A job that fails is removed and not retried: the sweeper sees that its work is undone, and adds it again. */
  work(queue: QueueName, concurrency: number, meter: JobMeter, handle: (id: string) => Promise<void>): void;
  /** The handler's result is the job's. An InputError fails the job for good. */
  workForCallers(concurrency: number, handle: (job: CallersJob) => Promise<unknown>): void;
  /** The number of jobs by queue and state. */
  depths(): Promise<Sample[]>;
  /** Takes no new job, and gives the running ones this long to end, while Redis is there. */
  close(grace_ms: number): Promise<void>;
}
