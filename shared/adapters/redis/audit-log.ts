import type { LogEntry } from "../../domain/log-entry.ts";
import type { AuditLog } from "../../domain/ports/audit-log.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { entryOf, FALSE_ALARM, named, textsIn } from "./fields.ts";
import { NOTE } from "./item-scripts.ts";
import { asJson, fieldsOf, orUnavailable, scriptsOn } from "./script.ts";

export const flatLabels = (labels: object): string[] =>
  Object.entries(labels).flatMap(([name, value]) => (value === undefined ? [] : [name, JSON.stringify(value)]));

/** Gives the audit hash of each of `args.ids`, which is empty for one that is gone. */
const READ_AUDITS = `
local audits = {}
for i, id in ipairs(args.ids) do audits[i] = redis.call('HGETALL', audit(id)) end
return audits`;

const PART = 500;
const TEXT_FIELDS = ["format", "result", "stored", "final_text", "approved_text"];

/** Reads many entries at once. */
export function entriesReader(
  connections: Connections,
  config: Config,
): (ids: string[]) => Promise<(LogEntry | undefined)[]> {
  const readAudits = scriptsOn(connections, config)<string[][]>("readAudits", READ_AUDITS);
  return async (ids) => (await readAudits({ ids })).map((flat) => entryOf(fieldsOf(flat)));
}

export function createAuditLog(connections: Connections, config: Config): AuditLog {
  const { store, prefix } = connections;
  const note = scriptsOn(connections, config)<number>("note", NOTE);
  const readEntries = entriesReader(connections, config);

  return {
    read: async (id) => (await readEntries([id]))[0],

    async note(id, { labels, final_text, review, withdraws }) {
      const args = { id, withdraws, is_label: labels.qa_decision !== undefined };
      return (await note(args, asJson({ labels: flatLabels(labels), review, final_text }))) === 1;
    },

    async markFalseAlarm(id, index, code) {
      const field = FALSE_ALARM + index;
      return (
        (await note({ id, unset: code ? undefined : field }, asJson({ labels: flatLabels({ [field]: code }) }))) === 1
      );
    },

    async *entries(since_ms) {
      // Paging goes by time, since ranks move as old entries leave. Many can share a millisecond, so `skip` counts those.
      const until = Date.now();
      for (let from = since_ms, skip = 0; ; ) {
        const page = await orUnavailable(
          store.zrangebyscore(`${prefix}:log`, from, until, "WITHSCORES", "LIMIT", skip, PART),
        );
        const times = Object.entries(fieldsOf(page));
        if (times.length === 0) return;
        for (const entry of await readEntries(times.map(([id]) => id)))
          if (entry && Date.parse(entry.at) >= since_ms) yield entry;
        const last = Number(page.at(-1));
        skip = (last === from ? skip : 0) + times.filter(([, time]) => Number(time) === last).length;
        from = last;
      }
    },

    async latest(from_ms, to_ms, skip, count) {
      const ids = await orUnavailable(store.zrevrangebyscore(`${prefix}:log`, to_ms, from_ms, "LIMIT", skip, count));
      return readEntries(ids);
    },

    texts: async (id) =>
      textsIn(named(TEXT_FIELDS, await orUnavailable(store.hmget(`${prefix}:record:${id}`, ...TEXT_FIELDS)))),
  };
}
