import { type Insertable, sql } from "kysely";
import type { Policy } from "../../domain/policy.ts";
import type { HistoryRow } from "../../domain/ports/history.ts";
import { caselessKey } from "../../domain/ticket-key.ts";
import type { Engine } from "./engine.ts";
import type { Database, LabelKind, Tables } from "./schema.ts";
import { storable } from "./schema.ts";
import { wordsOf } from "./words.ts";

const flag = (is: boolean | undefined): 0 | 1 | null => (is === undefined ? null : is ? 1 : 0);
const textOrNull = (text: string | undefined): string | null => (text ? storable(text) : null);

const timeOfRow = ({ entry, audit }: Pick<HistoryRow, "entry" | "audit">): number =>
  Date.parse((entry ?? JSON.parse(audit.audit as string)).at);

/** Both engines take over 30,000 values in one statement. */
const LABELS_AT_ONCE = 5000;

function recordOf(
  { id, version, kept_until, ticket, audit, record, entry, index }: HistoryRow,
  policy: Policy,
): Insertable<Tables["records"]> {
  const space = policy.profileOrDefault(entry?.profile).ticket_space;
  return {
    id,
    version,
    at: timeOfRow({ entry, audit }),
    kept_until,
    ticket: ticket ?? null,
    caseless: index?.ticket_id ? caselessKey({ id: index.ticket_id, space }) : null,
    // A draft whose texts expired before its first copy is taken to supersede, which is the safe guess.
    supersedes_at: Number(record ? record.supersedes_at : entry && timeOfRow({ entry, audit })) || null,
    covers: record?.covers ?? null,
    is_superseded: record?.superseded ? 1 : 0,
    audit: JSON.stringify(audit),
    decision: entry?.decision ?? null,
    profile: entry?.profile ?? null,
    topic: entry?.topic ?? null,
    author: textOrNull(entry?.author ?? index?.author),
    score: entry?.score ?? null,
    is_auto_sent: flag(entry && entry.route === "auto_send"),
    is_unsourced: flag(index?.is_unsourced),
    edit_distance: entry?.edit_distance ?? null,
    edit_share: entry?.edit_share ?? null,
    reopened: flag(entry?.reopened),
    csat: entry?.csat ?? null,
  };
}

function labelsOf({ id, entry, index }: HistoryRow): Tables["labels"][] {
  if (!entry) return [];
  const values: Record<LabelKind, string[]> = {
    tag: entry.tags ?? index?.tags ?? [],
    code: entry.issue_codes,
    contradicts: index?.contradicted_sources ?? [],
  };
  return Object.entries(values).flatMap(([kind, all]) =>
    all.map((value) => ({ id, kind: kind as LabelKind, value: storable(value), at: Date.parse(entry.at) })),
  );
}

const textsOf = ({ id, texts_until, record, index, ...row }: HistoryRow): Tables["texts"] => ({
  id,
  at: timeOfRow(row),
  kept_until: texts_until,
  ticket_id: textOrNull(index?.ticket_id),
  record: JSON.stringify(record),
  question: storable(index?.question ?? ""),
  reply: storable(index?.reply ?? ""),
  words: wordsOf(index?.text ?? "").join(" "),
});

/** A later copy replaces these. */
const REPLACED = ["version", "kept_until", "audit", "edit_distance", "edit_share", "reopened", "csat"] as const;
/** These come from the texts, so a copy that was made after those expired does not have them. */
const KEPT = ["ticket", "caseless", "author", "is_unsourced"] as const;

const NEWER = Object.fromEntries([
  ...REPLACED.map((column) => [column, sql.ref(`excluded.${column}`)]),
  ...KEPT.map((column) => [column, sql.raw(`coalesce(excluded.${column}, records.${column})`)]),
  ["is_superseded", sql`case when records.is_superseded = 1 then 1 else excluded.is_superseded end`],
]);

/** Marks the drafts whose place another has taken since they were copied. They may have left Redis, which then cannot. */
const markSuperseded = (tx: Database, tickets: string[]): Promise<unknown> =>
  sql`update records set is_superseded = 1
    where ticket in (${sql.join(tickets)}) and is_superseded = 0 and decision is not null and exists (
      select 1 from records as later
      where later.ticket = records.ticket and later.id <> records.id and later.supersedes_at * 1000 > records.version
        and (later.covers is null or replace(',' || later.covers || ',', ',' || records.profile || ',', '') <> ',' || later.covers || ','))`.execute(
    tx,
  );

/** Writes each copy unless a later one is there, or its ticket has been erased since it was made. */
export const writeRows = (db: Database, engine: Engine, policy: Policy, rows: HistoryRow[]): Promise<void> =>
  db.transaction().execute(async (tx) => {
    await engine.lock("shared").execute(tx);
    const tickets = [...new Set(rows.flatMap(({ ticket }) => ticket ?? []))];
    const erasures =
      tickets.length > 0 ? await tx.selectFrom("erasures").selectAll().where("ticket", "in", tickets).execute() : [];
    const wanted = rows
      .filter((row) => !erasures.some(({ ticket, version }) => ticket === row.ticket && version > row.version))
      // Replicas lock rows in one order.
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    if (wanted.length === 0) return;
    const accepted = await tx
      .insertInto("records")
      .values(wanted.map((row) => recordOf(row, policy)))
      .onConflict((conflict) =>
        conflict.column("id").doUpdateSet(NEWER).whereRef("excluded.version", ">", "records.version"),
      )
      .returning("id")
      .execute();
    const ids = new Set(accepted.map(({ id }) => id));
    const written = wanted.filter(({ id }) => ids.has(id));

    const labels = written.flatMap(labelsOf);
    for (let from = 0; from < labels.length; from += LABELS_AT_ONCE)
      await tx
        .insertInto("labels")
        .values(labels.slice(from, from + LABELS_AT_ONCE))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    const texts = written.filter(({ record }) => record).map(textsOf);
    if (texts.length > 0) {
      await tx
        .deleteFrom("texts")
        .where(
          "id",
          "in",
          texts.map(({ id }) => id),
        )
        .execute();
      await tx.insertInto("texts").values(texts).execute();
    }
    if (tickets.length > 0) await markSuperseded(tx, tickets);
  });
