import { randomUUID } from "node:crypto";
import { type Kysely, sql } from "kysely";
import { Refusal } from "../../domain/refusal.ts";
import type { Engine } from "./engine.ts";

/** SQLite has no booleans. */
type Flag = 0 | 1;

export type LabelKind = "tag" | "code" | "contradicts";

/** Times are in milliseconds since the epoch. A ticket is named by the hash that Redis knows it by. */
export interface Tables {
  history: { id: string; version: number };
  /** One row for each check or validation. It holds no customer's text. */
  records: {
    id: string;
    version: number;
    at: number;
    kept_until: number;
    ticket: string | null;
    /** The same hash of its id in lower case. */
    caseless: string | null;
    /** When it came in, for a draft that takes the place of its ticket's earlier ones, and the profiles that it is limited to. */
    supersedes_at: number | null;
    covers: string | null;
    is_superseded: Flag;
    /** The audit record's fields, as JSON. */
    audit: string;
    /** These are null for a validation. */
    decision: string | null;
    profile: string | null;
    topic: string | null;
    author: string | null;
    score: number | null;
    is_auto_sent: Flag | null;
    is_unsourced: Flag | null;
    edit_distance: number | null;
    edit_share: number | null;
    reopened: Flag | null;
    csat: number | null;
  };
  /** A check's tags, issue codes and contradicted sources. */
  labels: { id: string; kind: LabelKind; value: string; at: number };
  /** `record` is the record's fields, as JSON. The last three are masked. */
  texts: {
    id: string;
    at: number;
    kept_until: number;
    ticket_id: string | null;
    record: string;
    question: string;
    reply: string;
    words: string;
  };
  erasures: { ticket: string; version: number };
}

export type Database = Kysely<Tables>;

/** The statements that bring the tables to version 1, 2 and so on. One that has been released is never changed. */
export type Migration = (engine: Engine) => string[];

export const MIGRATIONS: Migration[] = [
  ({ wordsType, wordsIndex }) => [
    `create table records (
      id text primary key, version bigint not null, at bigint not null, kept_until bigint not null,
      ticket text, caseless text, supersedes_at bigint, covers text, is_superseded smallint not null, audit text not null,
      decision text, profile text, topic text, author text, score double precision, is_auto_sent smallint,
      is_unsourced smallint, edit_distance integer, edit_share double precision, reopened smallint, csat smallint)`,
    "create index records_by_time on records (at, id)",
    "create index records_by_author on records (author, at) where author is not null",
    "create index records_held on records (decision, at) where decision <> 'send'",
    "create index records_by_ticket on records (ticket) where ticket is not null",
    "create index records_by_caseless on records (caseless) where caseless is not null",
    "create index records_by_expiry on records (kept_until)",
    `create table labels (
      id text not null references records on delete cascade, kind text not null, value text not null, at bigint not null,
      primary key (id, kind, value))`,
    "create index labels_by_value on labels (kind, value, at, id)",
    "create index labels_by_time on labels (kind, at)",
    `create table texts (
      id text primary key references records on delete cascade, at bigint not null, kept_until bigint not null,
      ticket_id text, record text not null, question text not null, reply text not null, words ${wordsType} not null)`,
    "create index texts_by_time on texts (at, id)",
    "create index texts_by_expiry on texts (kept_until)",
    ...wordsIndex,
    "create table erasures (ticket text primary key, version bigint not null)",
  ],
];

/** Brings the tables up to date, all at once or not at all, and gives the history's id. Any number of processes may try together. */
export async function migrate(db: Database, engine: Engine, migrations = MIGRATIONS): Promise<string> {
  // A history that is up to date takes no lock, so that a reader never waits for a writer.
  const seen = await db
    .selectFrom("history")
    .selectAll()
    .executeTakeFirst()
    .catch(() => undefined);
  if (seen?.version === migrations.length) return seen.id;
  return db.transaction().execute(async (tx) => {
    await engine.lock("alone").execute(tx);
    await sql`create table if not exists history (id text primary key, version integer not null)`.execute(tx);
    const { id, version } = (await tx.selectFrom("history").selectAll().executeTakeFirst()) ?? {
      id: randomUUID(),
      version: 0,
    };
    if (version > migrations.length)
      throw new Refusal(
        409,
        "later_format",
        `A later release of Draftgate has brought the history to version ${version}, and this one knows ${migrations.length}. Upgrade this process.`,
      );
    for (const statement of migrations.slice(version).flatMap((each) => each(engine)))
      await sql.raw(statement).execute(tx);
    await tx.deleteFrom("history").execute();
    await tx.insertInto("history").values({ id, version: migrations.length }).execute();
    return id;
  });
}

/** PostgreSQL takes no NUL in a text. */
export const storable = (text: string): string => text.replaceAll("\0", "\ufffd").toWellFormed();
