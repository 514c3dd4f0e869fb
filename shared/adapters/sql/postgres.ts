import { PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Engine } from "./engine.ts";

/** Any number that no other program on the database locks. */
const LOCK = sql.lit(4_471_903_226);

const { INT8, NUMERIC } = pg.types.builtins;

function poolFor(url: string): pg.Pool {
  const types = new pg.TypeOverrides();
  // Every number here is under 2^53.
  for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "draftgate",
    max: 8,
    keepAlive: true,
    connectionTimeoutMillis: 5000,
    query_timeout: 60_000,
    types,
  });
  // A lost connection also fails its next query. Unheard, its event would end the process.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

export const postgres = (url: string): Engine => ({
  kind: "postgres",
  dialect: () => new PostgresDialect({ pool: poolFor(url) }),
  // The server takes the lock back from a process that froze while it held it.
  lock: (mode) =>
    sql`select set_config('idle_in_transaction_session_timeout', '30s', true),
      ${sql.raw(mode === "shared" ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock")}(${LOCK})`,
  // The planner takes one span of time on two tables for two filters. So it expects few rows, and would fetch each by
  // itself and sort them. Compiling the query would take longer than running it.
  beforeReport:
    "select set_config(name, 'off', true) from unnest(array['enable_nestloop', 'enable_sort', 'jit']) as name",
  // The words come split and in lower case, so the database's locale plays no part.
  wordsType: "tsvector",
  wordsIndex: ["create index texts_words on texts using gin (words)"],
  hasWords: (terms) =>
    sql`texts.words @@ ${terms.map(({ word, isStart }) => `'${word}'${isStart ? ":*" : ""}`).join(" & ")}::tsquery`,
});
