import { Kysely, sql } from "kysely";
import { afterAll, expect } from "vitest";
import { embeddedFile } from "../../cli/open-history.ts";
import { postgres } from "../../shared/adapters/sql/postgres.ts";
import { sqlite } from "../../shared/adapters/sql/sqlite.ts";
import { once } from "../../shared/basics/once.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { dump, fleetEnv, runRoles } from "./fleet.ts";
import { hasPostgres, startPostgres } from "./postgres.ts";

export const ENGINES = hasPostgres ? ["embedded", "postgres"] : ["embedded"];

export const engineOf = (env) =>
  env.DATABASE_URL ? postgres(env.DATABASE_URL) : sqlite(embeddedFile(loadConfig({ env })));

/** Runs one statement on a fleet's history. */
export async function inHistory(env, statement) {
  const db = new Kysely({ dialect: engineOf(env).dialect() });
  return (
    await sql
      .raw(statement)
      .execute(db)
      .finally(() => db.destroy())
  ).rows;
}

const POLL = { timeout: 40_000, interval: 100 };

export const allArchived = ({ store }) =>
  expect
    .poll(store.archive.state, POLL)
    .toMatchObject({ binding: { id: expect.any(String) }, waiting: 0, isCarryingOver: false });

export const hasLeftRedis = (env, id) =>
  expect.poll(async () => (await dump(env)).filter(({ key }) => key.endsWith(id)), POLL).toEqual([]);

/** Gives a test file a PostgreSQL of its own, and a way to start a fleet with a history on either engine. */
export function withDatabases() {
  let started = null;
  const server = once(() => {
    started = startPostgres();
    return started;
  });
  afterAll(async () => (await started)?.stop());
  const envFor = async (engine, more) =>
    fleetEnv({ ...(engine === "postgres" && { DATABASE_URL: await (await server()).newDatabase() }), ...more });

  /** Good drafts are auto-sent, and closed records leave Redis for PostgreSQL at once. */
  async function fleetOn(engine, { env: given, policy, ...options } = {}) {
    const env = given ?? (await envFor(engine));
    const usual = { auto_send: { scored_by: ["builtin"], audit_share: 0 }, history: { keep_in_redis_minutes: 0 } };
    const fleet = await runRoles(env, { embedded: true, policy: { ...usual, ...policy }, ...options });
    return {
      ...fleet,
      env,
      list: async (query = {}) => (await fleet.get(`/v1/checks?${new URLSearchParams(query)}`)).body,
      /** Waits until the history has all, and these have left Redis where they can. */
      async settled(...ids) {
        await allArchived(fleet);
        if (engine === "postgres") for (const id of ids) await hasLeftRedis(env, id);
      },
    };
  }
  return { server, envFor, fleetOn };
}
