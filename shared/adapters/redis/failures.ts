import { hostname } from "node:os";
import type { Failure, Failures } from "../../domain/ports/failures.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import type { WrittenOutcome } from "./formats.ts";
import { asJson, fromJson, orUnavailable, scriptsOn } from "./script.ts";

const KEPT = 1000;

/** Puts `texts.failure` first in the list, and keeps the newest `args.kept`. */
const NOTE = `
redis.call('LPUSH', prefix .. 'failures', texts.failure)
redis.call('LTRIM', prefix .. 'failures', 0, args.kept - 1)
redis.call('PEXPIRE', prefix .. 'failures', args.texts_ms)`;

export function createFailures(connections: Connections, config: Config): Failures {
  const { store, prefix } = connections;
  const note = scriptsOn(connections, config)<void>("noteFailure", NOTE);
  return {
    note(failure) {
      const entry: Failure = { at: new Date().toISOString(), ...failure, host: hostname() };
      note({ kept: KEPT }, asJson({ failure: entry })).catch(() => {});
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
