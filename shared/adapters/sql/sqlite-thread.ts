// SQLite's calls block, so they run in this thread, where no check waits for them.
import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";
import { LRUCache } from "lru-cache";

export type Task = { file: string; sql: string; parameters: readonly unknown[] } | "close";

/** An error loses its code on the way out of a thread, so it goes as data. */
export type Answer = { rows: unknown[] } | { code: string | undefined; message: string };

let database: Database.Database | undefined;
const statements = new LRUCache<string, Database.Statement>({ max: 200 });

function open(file: string): Database.Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  const opened = new Database(file, { timeout: 15_000 });
  opened.exec("pragma journal_mode = wal; pragma foreign_keys = on; pragma secure_delete = on");
  return opened;
}

export default function run(task: Task): Answer {
  if (task === "close") {
    database?.close();
    return { rows: [] };
  }
  try {
    database ??= open(task.file);
    const statement = statements.get(task.sql) ?? database.prepare(task.sql);
    const rows = statement.all([...task.parameters]);
    statements.set(task.sql, statement);
    return { rows };
  } catch (error) {
    statements.delete(task.sql);
    const { code, message } = error as NodeJS.ErrnoException;
    return { code, message };
  }
}
