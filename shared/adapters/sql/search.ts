import { type RawBuilder, sql } from "kysely";
import type { HistoryFilter, HistoryItem, HistoryPage, HistoryQuery } from "../../domain/history.ts";
import type { LogEntry } from "../../domain/log-entry.ts";
import type { Policy } from "../../domain/policy.ts";
import { entryOf } from "../redis/fields.ts";
import type { Engine } from "./engine.ts";
import { fitting, isLabel, textsWith, withinSpan } from "./filter.ts";
import type { Database, Tables } from "./schema.ts";

interface Walk {
  /** The table that is read from the newest row back, and what its rows must fit. */
  table: "records" | "labels" | "texts";
  fits: RawBuilder<boolean>;
  /** What is left for `records`. */
  rest: HistoryFilter;
}

/** Walking the table that holds the filter stops as soon as the page is full, however many older checks there are. */
function walkFor({ since: _since, until: _until, ...rest }: HistoryFilter, engine: Engine): Walk {
  const kind = (["contradicts", "code", "tag"] as const).find((each) => rest[each] !== undefined);
  if (rest.ticket_id || !(kind || rest.q)) return { table: "records", fits: sql`1 = 1`, rest };
  return kind
    ? { table: "labels", fits: isLabel("labels", kind, rest[kind] as string), rest: { ...rest, [kind]: undefined } }
    : { table: "texts", fits: textsWith(rest.q as string, engine), rest: { ...rest, q: undefined } };
}

/** A page of the checks that fit, newest first. A cursor is the time and the id of a page's last. */
export async function searchChecks(
  db: Database,
  engine: Engine,
  policy: Policy,
  query: HistoryQuery,
): Promise<HistoryPage> {
  const { limit, cursor } = query;
  const { table, fits, rest } = walkFor(query, engine);
  const [at, id] = [sql.ref(`${table}.at`), sql.ref(`${table}.id`)];
  const [, lastAt, lastId] = /^(\d+)_(.+)/.exec(cursor ?? "") ?? [];
  const { rows: found } = await sql<Pick<Tables["records"], "id" | "at" | "audit" | "author">>`
    select records.id, records.at, audit, author
    from ${table === "records" ? sql`records` : sql`${sql.table(table)} join records on records.id = ${id}`}
    where ${fits} and ${withinSpan(table, query)} and ${fitting(rest, engine, policy)}
      ${cursor ? sql`and (${at}, ${id}) < (${Number(lastAt)}, ${lastId})` : sql``}
    order by ${at} desc, ${id} desc
    limit ${limit + 1}`.execute(db);
  const rows = found.slice(0, limit);
  const last = rows.at(-1);
  if (!last) return { items: [], next_cursor: null };
  const ids = rows.map((row) => row.id);
  const [texts, tags] = await Promise.all([
    db
      .selectFrom("texts")
      .select(["id", "ticket_id", "question", "reply"])
      .where("id", "in", ids)
      .where("kept_until", ">", Date.now())
      .execute(),
    db.selectFrom("labels").select(["id", "kind", "value"]).where("id", "in", ids).execute(),
  ]);
  const textsById = new Map(texts.map((each) => [each.id, each]));

  const items = rows.map(({ id, audit, author }): HistoryItem => {
    const entry = entryOf(JSON.parse(audit)) as LogEntry;
    const { ticket_id = null, question = null, reply = null } = textsById.get(id) ?? {};
    const { profile, topic, tier, decision, score } = entry;
    return {
      check_id: id,
      at: entry.at,
      ticket_id,
      author,
      tags: entry.tags ?? tags.filter((each) => each.id === id && each.kind === "tag").map(({ value }) => value),
      profile,
      topic,
      tier,
      decision,
      score,
      issue_codes: [...new Set(entry.issue_codes)],
      auto_sent: entry.route === "auto_send",
      review_outcome: entry.review_outcome ?? null,
      reviewer: entry.reviewer ?? null,
      edit_distance: entry.edit_distance ?? null,
      reopened: entry.reopened ?? null,
      csat: entry.csat ?? null,
      question,
      reply,
    };
  });
  return { items, next_cursor: found.length > limit ? `${last.at}_${last.id}` : null };
}
