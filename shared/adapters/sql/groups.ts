import { type RawBuilder, sql } from "kysely";
import { DAY_MS, dayOf } from "../../basics/time.ts";
import type { Grouping, HistoryFilter } from "../../domain/history.ts";
import type { Group } from "../../domain/ports/history.ts";
import type { Engine } from "./engine.ts";
import { withinSpan } from "./filter.ts";
import type { Database } from "./schema.ts";
import { storable } from "./schema.ts";

/** Days since the epoch. Its first day was a Thursday, three days after a Monday. */
const DAY = sql`(records.at / ${sql.lit(DAY_MS)})`;
const MONDAY = sql`((${DAY} + 3) / 7 * 7 - 3)`;

const SUMS = sql`count(*) as checks,
  count(case when decision <> 'send' then 1 end) as held,
  sum(is_auto_sent) as auto_sent,
  sum(score) as score_sum,
  count(edit_distance) as edits, sum(edit_distance) as edit_distance_sum, sum(edit_share) as edit_share_sum,
  count(reopened) as reopen_known, sum(reopened) as reopened,
  count(csat) as csats, sum(csat) as csat_sum`;

export interface GroupsWanted {
  by: Grouping | "contradicts";
  filter: HistoryFilter;
  fits: RawBuilder<boolean>;
  limit: number;
  /** With these, only their groups are summed, week by week. */
  keys?: string[];
}

type Row = { key: string | number | null; week?: number } & Record<string, number | null>;

async function sumsOf(db: Database, { by, filter, fits, limit, keys }: GroupsWanted): Promise<Group[]> {
  const isLabel = by === "tag" || by === "code" || by === "contradicts";
  const time = { day: DAY, week: MONDAY }[by as string];
  const key = time ?? sql.ref(isLabel ? "labels.value" : `records.${by}`);
  const { rows } = await sql<Row>`
    select ${key} as "key", ${keys ? sql`${MONDAY} as week,` : sql``} ${SUMS}
    from records ${isLabel ? sql`join labels on labels.id = records.id and kind = ${by} and ${withinSpan("labels", filter)}` : sql``}
    where ${fits} ${keys ? sql`and ${key} in (${sql.join(keys.map(storable))})` : sql``}
    group by ${sql.raw(keys ? "1, 2" : "1")}
    order by ${sql.raw(time ? "1 desc" : "checks desc, 1 nulls last")}
    limit ${limit}`.execute(db);
  const groups = rows.map(
    ({ key, week, ...sums }): Group => ({
      key: typeof key === "number" ? dayOf(key * DAY_MS) : key,
      ...(week !== undefined && { week: dayOf(week * DAY_MS) }),
      counts: Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, sum ?? 0])),
    }),
  );
  return time ? groups.reverse() : groups;
}

export function sumGroups(db: Database, { beforeReport }: Engine, wanted: GroupsWanted): Promise<Group[]> {
  if (!beforeReport) return sumsOf(db, wanted);
  return db.transaction().execute(async (tx) => {
    await sql.raw(beforeReport).execute(tx);
    return sumsOf(tx, wanted);
  });
}
