import { type RawBuilder, sql } from "kysely";
import { DAY_MS, timeOf } from "../../basics/time.ts";
import type { HistoryFilter } from "../../domain/history.ts";
import type { Policy } from "../../domain/policy.ts";
import { caselessKey, ticketKey } from "../../domain/ticket-key.ts";
import type { Engine } from "./engine.ts";
import type { LabelKind } from "./schema.ts";
import { storable } from "./schema.ts";
import { termsOf } from "./words.ts";

type Condition = RawBuilder<unknown>;

const all = (conditions: (Condition | false | "" | undefined)[]): RawBuilder<boolean> =>
  sql`${sql.join([sql`1 = 1`, ...conditions.filter(Boolean)], sql` and `)}`;

/** The filter's span of time, for `records`, `labels` or `texts`. Each has the time, so that none is read outside it. */
export function withinSpan(table: string, { since, until }: HistoryFilter): RawBuilder<boolean> {
  const at = sql.ref(`${table}.at`);
  const end = until && (timeOf(until) as number) + (/^\d{4}-\d\d-\d\d$/.test(until) ? DAY_MS : 0);
  return all([since && sql`${at} >= ${timeOf(since)}`, typeof end === "number" && sql`${at} < ${end}`]);
}

export const ofTickets = (keys: string[]): RawBuilder<boolean> =>
  sql`(records.ticket in (${sql.join(keys)}) or records.caseless in (${sql.join(keys)}))`;

export const isLabel = (table: string, kind: LabelKind, value: string): RawBuilder<boolean> =>
  sql`${sql.ref(`${table}.kind`)} = ${kind} and ${sql.ref(`${table}.value`)} = ${storable(value)}`;

/** True for the rows of `texts` that have the query's words and are within their retention. */
export function textsWith(query: string, engine: Engine): RawBuilder<boolean> {
  const terms = termsOf(query);
  return terms.length === 0 ? sql`1 = 0` : sql`${engine.hasWords(terms)} and texts.kept_until > ${Date.now()}`;
}

/** True for the checks in `records` that fit and are within their retention. */
export function fitting(filter: HistoryFilter, engine: Engine, policy: Policy): RawBuilder<boolean> {
  const { author, decision, held, code, tag, topic, profile, ticket_id, contradicts, unsourced, reopened, q } = filter;
  const is = (column: string, value: string | boolean | undefined): Condition | false =>
    value !== undefined &&
    sql`${sql.ref(`records.${column}`)} = ${typeof value === "string" ? storable(value) : Number(value)}`;
  const has = (kind: LabelKind, value: string | undefined): Condition | false =>
    value !== undefined &&
    sql`records.id in (select id from labels as own where ${isLabel("own", kind, value)} and ${withinSpan("own", filter)})`;
  const spaces = new Set(policy.profileNames.map((name) => policy.profile(name).ticket_space));
  return all([
    sql`records.decision is not null and records.kept_until > ${Date.now()}`,
    withinSpan("records", filter),
    is("author", author),
    is("decision", decision),
    is("topic", topic),
    is("profile", profile),
    is("is_unsourced", unsourced),
    is("reopened", reopened),
    // Held checks have an index of their own, which a query must name in these words.
    (held || (decision && decision !== "send")) && sql`records.decision <> 'send'`,
    held === false && sql`records.decision = 'send'`,
    has("code", code),
    has("tag", tag),
    has("contradicts", contradicts),
    ticket_id &&
      ofTickets([...spaces].flatMap((space) => [ticketKey, caselessKey].map((key) => key({ id: ticket_id, space })))),
    q && sql`records.id in (select id from texts where ${textsWith(q, engine)} and ${withinSpan("texts", filter)})`,
  ]);
}
