import { type RawBuilder, sql } from "kysely";
import type { HistoryItem, HistoryPage, HistoryQuery } from "../../domain/history.ts";
import type { LogEntry } from "../../domain/log-entry.ts";
import { entryOf } from "../redis/fields.ts";
import { keptRecords } from "./copies.ts";
import type { Database } from "./schema.ts";

/** A page of the checks for which `fits` holds, newest first. A cursor is the time and the id of a page's last. */
export async function searchChecks(
  db: Database,
  fits: RawBuilder<boolean>,
  { limit, cursor }: HistoryQuery,
): Promise<HistoryPage> {
  const [, at, id] = /^(\d+)_(.+)/.exec(cursor ?? "") ?? [];
  const found = await keptRecords(db)
    .select(["id", "at", "audit", "author"])
    .where(fits)
    .$if(cursor !== undefined, (query) => query.where(sql<boolean>`(at, id) < (${Number(at)}, ${id})`))
    .orderBy("at", "desc")
    .orderBy("id", "desc")
    .limit(limit + 1)
    .execute();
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
