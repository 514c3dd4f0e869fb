import { dirname, join } from "node:path";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from "kysely";
import { Piscina } from "piscina";
import { PACKAGE_FILE } from "../../policy/files.ts";
import type { Engine } from "./engine.ts";
import type { Answer, Task } from "./sqlite-thread.ts";

/** One connection, in a thread of its own, that callers take in turn. */
function driverFor(file: string): Driver {
  const thread = new Piscina<Task, Answer>({
    filename: join(dirname(PACKAGE_FILE), "dist/shared/adapters/sql/sqlite-thread.js"),
    minThreads: 1,
    maxThreads: 1,
    // Statements are freed on the thread's event loop, which a blocking wait for tasks would never run.
    atomics: "disabled",
  });
  const connection: DatabaseConnection = {
    async executeQuery<Row>({ sql, parameters }: CompiledQuery) {
      const answer = await thread.run({ file, sql, parameters });
      if ("rows" in answer) return { rows: answer.rows as Row[] };
      throw Object.assign(new Error(answer.message), { code: answer.code });
    },
    streamQuery() {
      throw new Error("The history reads in parts, and never streams.");
    },
  };
  const run = (statement: string) => async () => void (await connection.executeQuery(CompiledQuery.raw(statement)));
  let lastTurn = Promise.resolve();
  let endTurn = (): void => {};
  async function acquireConnection(): Promise<DatabaseConnection> {
    const earlier = lastTurn;
    let end = endTurn;
    lastTurn = new Promise((resolve) => {
      end = resolve;
    });
    await earlier;
    endTurn = end;
    return connection;
  }
  return {
    init: async () => {},
    acquireConnection,
    releaseConnection: async () => endTurn(),
    // This takes the file's write lock at once, so it is the history's lock too.
    beginTransaction: run("begin immediate"),
    commitTransaction: run("commit"),
    rollbackTransaction: run("rollback"),
    async destroy() {
      await acquireConnection();
      await thread.run("close").finally(endTurn);
      await thread.destroy();
    },
  };
}

export const sqlite = (file: string): Engine => ({
  kind: "embedded",
  dialect: () => ({
    createDriver: () => driverFor(file),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  }),
  lock: () => sql`select 1`,
  wordsType: "text",
  wordsIndex: [
    // The ascii tokenizer takes every other letter as part of a word, and changes none.
    "create virtual table text_words using fts5(words, content = 'texts', tokenize = 'ascii', detail = 'none')",
    "insert into text_words(text_words, rank) values ('secure-delete', 1)",
    `create trigger texts_added after insert on texts
      begin insert into text_words(rowid, words) values (new.rowid, new.words); end`,
    `create trigger texts_deleted after delete on texts
      begin insert into text_words(text_words, rowid, words) values ('delete', old.rowid, old.words); end`,
  ],
  hasWords: (terms) =>
    sql`texts.rowid in (select rowid from text_words where text_words match
      ${terms.map(({ word, isStart }) => `"${word}"${isStart ? "*" : ""}`).join(" ")})`,
  // The write-ahead log would keep the erased pages.
  afterErase: "pragma wal_checkpoint(truncate)",
});
