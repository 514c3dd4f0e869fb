import type { LogEntry } from "../../domain/log-entry.ts";
import type { AuditLog } from "../../domain/ports/audit-log.ts";
import type { Verdict } from "../../domain/verdict.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { requireKnownFormat, storedResult } from "./formats.ts";
import { NOTE } from "./item-scripts.ts";
import { asJson, fieldsOf, fromJson, orUnavailable, scriptsOn } from "./script.ts";

export const flatLabels = (labels: object): string[] =>
  Object.entries(labels).flatMap(([name, value]) => (value === undefined ? [] : [name, JSON.stringify(value)]));

/** Gives the audit hash of each of `args.ids`, which is empty for one that is gone. */
const READ_AUDITS = `
local audits = {}
for i, id in ipairs(args.ids) do audits[i] = redis.call('HGETALL', audit(id)) end
return audits`;

const FALSE_ALARM = "false_alarm:";
const PART = 500;

function entryOf(flat: string[]): LogEntry | undefined {
  const { format, counted: _counted, audit, ...fields } = fieldsOf(flat);
  if (!audit) return undefined;
  requireKnownFormat(format);
  const entry = { ...JSON.parse(audit), false_alarms: {} };
  for (const [name, json] of Object.entries(fields)) {
    if (name.startsWith(FALSE_ALARM)) entry.false_alarms[name.slice(FALSE_ALARM.length)] = JSON.parse(json);
    else entry[name] = JSON.parse(json);
  }
  return entry;
}

export function createAuditLog(connections: Connections, config: Config): AuditLog {
  const { store, prefix } = connections;
  const script = scriptsOn(connections, config);
  const note = script<number>("note", NOTE);
  const readAudits = script<string[][]>("readAudits", READ_AUDITS);

  return {
    read: async (id) => entryOf((await readAudits({ ids: [id] }))[0] ?? []),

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
        for (const entry of (await readAudits({ ids: times.map(([id]) => id) })).map(entryOf))
          if (entry && Date.parse(entry.at) >= since_ms) yield entry;
        const last = Number(page.at(-1));
        skip = (last === from ? skip : 0) + times.filter(([, time]) => Number(time) === last).length;
        from = last;
      }
    },

    async latest(from_ms, to_ms, skip, count) {
      const ids = await orUnavailable(store.zrevrangebyscore(`${prefix}:log`, to_ms, from_ms, "LIMIT", skip, count));
      return (await readAudits({ ids })).map(entryOf);
    },

    async texts(id) {
      const [format, result, stored, final, approved] = await orUnavailable(
        store.hmget(`${prefix}:record:${id}`, "format", "result", "stored", "final_text", "approved_text"),
      );
      requireKnownFormat(format);
      return result
        ? {
            verdict: storedResult(JSON.parse(result)) as Verdict,
            stored: fromJson(stored) ?? {},
            final_text: fromJson(final ?? approved),
          }
        : undefined;
    },
  };
}
