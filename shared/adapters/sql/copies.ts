import type { SelectQueryBuilder } from "kysely";
import { sql } from "kysely";
import { DAY_MS } from "../../basics/time.ts";
import type { Erasure, RecordCopy } from "../../domain/ports/history.ts";
import type { Engine } from "./engine.ts";
import type { Database, Tables } from "./schema.ts";

const PART = 200;
const EXPIRED_AT_ONCE = 2000;

/** An archiver that froze with a copy in hand cannot bring its ticket back within this time. */
const ERASURES_KEPT_MS = 30 * DAY_MS;

type Chosen = SelectQueryBuilder<Tables, "records", object>;

/** The records that are within their retention, whether or not the others have been deleted yet. */
export const keptRecords = (db: Database): Chosen =>
  db.selectFrom("records").where("records.kept_until", ">", Date.now());

/** A record whose texts expired before `now` comes without them. */
export async function copiesOf(chosen: Chosen, now: number): Promise<RecordCopy[]> {
  const rows = await chosen
    .leftJoin("texts", (join) => join.onRef("texts.id", "=", "records.id").on("texts.kept_until", ">", now))
    .select(["records.id", "version", "ticket", "audit", "records.kept_until", "is_superseded"])
    .select(["record", "texts.kept_until as texts_until"])
    .execute();
  return rows.map(({ ticket, audit, record, is_superseded, texts_until, ...row }) => ({
    ...row,
    ticket: ticket ?? undefined,
    audit: JSON.parse(audit),
    record: record ? { ...JSON.parse(record), ...(is_superseded && { superseded: "1" }) } : undefined,
    texts_until: texts_until ?? 0,
  }));
}

/** A part of the checks' audit records, from the one after `after`. */
export const auditsAfter = (
  db: Database,
  after: { at: number; id: string },
): Promise<{ id: string; at: number; audit: string }[]> =>
  keptRecords(db)
    .select(["id", "at", "audit"])
    .where("decision", "is not", null)
    .where(sql<boolean>`(at, id) > (${after.at}, ${after.id})`)
    .orderBy("at")
    .orderBy("id")
    .limit(PART)
    .execute();

export async function eraseCopies(
  db: Database,
  engine: Engine,
  erasures: Erasure[],
  forget: (copies: RecordCopy[]) => Promise<void>,
): Promise<void> {
  // Once this is committed, no writer is midway, and none will add an older copy.
  await db.transaction().execute(async (tx) => {
    await engine.lock("alone").execute(tx);
    await tx
      .insertInto("erasures")
      .values(erasures)
      .onConflict((conflict) =>
        conflict
          .column("ticket")
          .doUpdateSet({ version: sql.ref("excluded.version") })
          .whereRef("excluded.version", ">", "erasures.version"),
      )
      .execute();
  });
  const tickets = erasures.map(({ ticket }) => ticket);
  const doomed = db
    .selectFrom("records")
    .where("records.ticket", "in", tickets)
    .where(
      sql<boolean>`records.version < (select erasures.version from erasures where erasures.ticket = records.ticket)`,
    )
    .limit(PART);
  for (let copies = await copiesOf(doomed, 0); copies.length > 0; copies = await copiesOf(doomed, 0)) {
    await forget(copies);
    await db
      .deleteFrom("records")
      .where(
        "id",
        "in",
        copies.map(({ id }) => id),
      )
      .execute();
    if (engine.afterErase) await sql.raw(engine.afterErase).execute(db);
  }
}

export async function expireCopies(db: Database, now: number): Promise<boolean> {
  await db
    .deleteFrom("erasures")
    .where("version", "<", (now - ERASURES_KEPT_MS) * 1000)
    .execute();
  let hasMore = false;
  for (const table of ["texts", "records"] as const) {
    const due = db.selectFrom(table).select("id").where("kept_until", "<=", now).limit(EXPIRED_AT_ONCE);
    // The time is tested again, since a copy that comes meanwhile may have a longer one.
    const gone = await db
      .deleteFrom(table)
      .where("id", "in", due)
      .where("kept_until", "<=", now)
      .returning("id")
      .execute();
    hasMore ||= gone.length === EXPIRED_AT_ONCE;
  }
  return hasMore;
}
