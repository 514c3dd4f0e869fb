import type { AuditLog } from "../../domain/ports/audit-log.ts";
import type { Quality, WeekCounts } from "../../domain/ports/quality.ts";
import { peopleCounts, weekOf } from "../../evaluation/counts.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { asJson, orUnavailable, scriptsOn } from "./script.ts";

/** Puts `texts.counts` in place of what the labels of `args.id` added to its week before. Gives 0 when those were the same. */
const RECOUNT = `${ITEM_FUNCTIONS}
if redis.call('EXISTS', audit(args.id)) == 0 then return 0 end
local before = redis.call('HGET', audit(args.id), 'counted') or '{}'
if before == texts.counts then return 0 end
count(args.week, args.profile, cjson.decode(before), -1)
count(args.week, args.profile, cjson.decode(texts.counts), 1)
redis.call('HSET', audit(args.id), 'counted', texts.counts)
changed(args.id)
return 1`;

function byProfile(fields: Record<string, string>): WeekCounts {
  const week: WeekCounts = new Map();
  for (const [field, amount] of Object.entries(fields)) {
    const [profile = "", name = ""] = field.split("|");
    const counts = week.get(profile) ?? {};
    counts[name] = Number(amount);
    week.set(profile, counts);
  }
  return week;
}

export function createQuality(connections: Connections, config: Config, log: AuditLog): Quality {
  const { store, prefix } = connections;
  const recount = scriptsOn(connections, config)<number>("recount", RECOUNT);
  return {
    async recount(id) {
      // Another label may have come since the read, so this goes on until a fresh read changes nothing.
      for (let entry = await log.read(id); entry; entry = await log.read(id)) {
        const counts = Object.fromEntries(Object.entries(peopleCounts(entry)).sort());
        if (!(await recount({ id, week: weekOf(entry.at), profile: entry.profile }, asJson({ counts })))) return;
      }
    },
    weeks: (mondays) =>
      Promise.all(mondays.map((monday) => orUnavailable(store.hgetall(`${prefix}:quality:${monday}`)).then(byProfile))),
  };
}
