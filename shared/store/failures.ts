import { hostname } from "node:os";
import type { Config } from "../config/config.ts";
import type { FailureReason } from "../contracts/failure.ts";
import type { Connections } from "./connections.ts";
import type { WrittenOutcome } from "./formats.ts";
import { fromJson, orUnavailable, scriptsOn } from "./script.ts";

/** It holds no customer's text. */
export interface Failure {
  at: string;
  /** The stage or the queue. */
  stage: string;
  /** The job's id: that of a check, a validation or a delivery, or a caller's own. */
  id: string;
  reason: FailureReason | "stalled" | "job_failed" | "refused";
  /** The machine that saw it. */
  host?: string;
  error?: Record<string, string>;
}

export type Progress = Record<string, { starts: number; outcome: "ok" | FailureReason | null }>;

/** A failed job is removed from its queue so that it can be added again. This log is what remains of it. */
export interface Failures {
  /** Never rejects. What fails while Redis is down is only in the process's log. */
  note(failure: Omit<Failure, "at" | "host">): void;
  /** The newest first. */
  list(): Promise<Failure[]>;
  /** How far each stage of a pending record has come. */
  progress(id: string): Promise<Progress>;
}

const KEPT = 1000;

/** ARGV: failure. */
const NOTE = `
redis.call('LPUSH', P .. 'failures', ARGV[2])
redis.call('LTRIM', P .. 'failures', 0, a.kept - 1)
redis.call('PEXPIRE', P .. 'failures', a.texts_ms)`;

export function createFailures(connections: Connections, config: Config): Failures {
  const { store, prefix } = connections;
  const note = scriptsOn(connections, config)<void>("noteFailure", NOTE);
  return {
    note(failure) {
      const entry: Failure = { at: new Date().toISOString(), ...failure, host: hostname() };
      note({ kept: KEPT }, JSON.stringify(entry)).catch(() => {});
    },

    list: async () => (await orUnavailable(store.lrange(`${prefix}:failures`, 0, -1))).map((each) => JSON.parse(each)),

    async progress(id) {
      const fields = await orUnavailable(store.hgetall(`${prefix}:record:${id}`));
      const started = Object.keys(fields).flatMap((field) => /(?<=^starts:).+/.exec(field) ?? []);
      return Object.fromEntries(
        started.map((stage) => {
          const written = fromJson<WrittenOutcome>(fields[`out:${stage}`]);
          const outcome = written?.outcome ?? written;
          return [
            stage,
            { starts: Number(fields[`starts:${stage}`]), outcome: outcome?.ok ? "ok" : (outcome?.reason ?? null) },
          ];
        }),
      );
    },
  };
}
