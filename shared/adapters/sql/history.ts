import { Kysely } from "kysely";
import { within } from "../../basics/within.ts";
import type { Policy } from "../../domain/policy.ts";
import type { History } from "../../domain/ports/history.ts";
import { HistoryUnavailable } from "../../domain/ports/history.ts";
import { StoreUnavailable } from "../../domain/ports/records.ts";
import { Refusal } from "../../domain/refusal.ts";
import { auditsAfter, copiesOf, eraseCopies, expireCopies, keptRecords } from "./copies.ts";
import type { Engine } from "./engine.ts";
import { fitting, ofTickets } from "./filter.ts";
import { sumGroups } from "./groups.ts";
import type { Database, Tables } from "./schema.ts";
import { migrate } from "./schema.ts";
import { searchChecks } from "./search.ts";
import { writeRows } from "./writing.ts";

const LATEST_OF_TICKET = 200;
const MOST_WEEKS = 20_000;

interface Opened {
  db: Database;
  identity: Promise<string>;
}

/** Connects and migrates at the first use, so that a process starts while its database is down. */
export function createHistory(engine: Engine, policy: Policy): History {
  let opened: Opened | undefined;
  let isClosed = false;

  function open(): Opened {
    const db = new Kysely<Tables>({ dialect: engine.dialect() });
    return { db, identity: migrate(db, engine) };
  }

  async function use<T>(work: (db: Database, identity: string) => Promise<T>): Promise<T> {
    if (isClosed) throw new HistoryUnavailable(undefined);
    opened ??= open();
    const own = opened;
    try {
      return await work(own.db, await own.identity);
    } catch (error) {
      if (error instanceof StoreUnavailable) throw error;
      // The next use starts afresh, since the connection may be stuck, or the database may now be another.
      if (opened === own) {
        opened = undefined;
        own.db.destroy().catch(() => {});
      }
      throw error instanceof Refusal ? error : new HistoryUnavailable((error as NodeJS.ErrnoException).code);
    }
  }

  return {
    kind: engine.kind,
    identity: () => use(async (_, identity) => identity),
    write: (rows) => use((db) => writeRows(db, engine, policy, rows)),
    requireWritable: () => use(async (db) => void (await db.deleteFrom("records").where("id", "=", "").execute())),
    copyOf: (id) => use(async (db) => (await copiesOf(keptRecords(db).where("records.id", "=", id), Date.now()))[0]),

    async *audits(since_ms) {
      for (let after = { at: since_ms, id: "" }; ; ) {
        const part = await use((db) => auditsAfter(db, after));
        const last = part.at(-1);
        if (!last) return;
        yield part.map(({ id, audit }) => ({ id, audit: JSON.parse(audit) }));
        after = last;
      }
    },

    latestAudits: (from_ms, to_ms, skip, count) =>
      use(async (db) => {
        const rows = await keptRecords(db)
          .select("audit")
          .where("decision", "is not", null)
          .where("at", ">=", from_ms)
          .where("at", "<=", to_ms)
          .orderBy("at", "desc")
          .orderBy("id", "desc")
          .limit(count)
          .offset(skip)
          .execute();
        return rows.map(({ audit }) => JSON.parse(audit));
      }),

    idsOf: (tickets) =>
      use(async (db) => {
        const rows = await keptRecords(db)
          .select("id")
          .where(ofTickets(tickets))
          .orderBy("at", "desc")
          .limit(LATEST_OF_TICKET)
          .execute();
        return rows.map(({ id }) => id).reverse();
      }),

    erase: (erasures, forget) => use((db) => eraseCopies(db, engine, erasures, forget)),
    expire: (now) => use((db) => expireCopies(db, now)),
    search: (query) => use((db) => searchChecks(db, engine, policy, query)),
    groups: (by, filter, limit) =>
      use((db) => sumGroups(db, engine, { by, filter, limit, fits: fitting(filter, engine, policy) })),
    weeks: async (by, keys, filter) =>
      keys.length === 0
        ? []
        : use((db) =>
            sumGroups(db, engine, { by, filter, keys, limit: MOST_WEEKS, fits: fitting(filter, engine, policy) }),
          ),

    async close() {
      isClosed = true;
      await within(5000, opened?.identity.catch(() => {}).then(() => opened?.db.destroy()) ?? Promise.resolve());
    },
  };
}
