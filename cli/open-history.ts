import { existsSync } from "node:fs";
import { join } from "node:path";
import type { History, HistoryUnavailable } from "../shared/domain/ports/history.ts";
import type { Config } from "../shared/policy/config.ts";
import { dataFolder } from "./data-folder.ts";

/** Fleets with different prefixes may share a data folder, and each has a file of its own. */
export const embeddedFile = (config: Config): string =>
  join(dataFolder(config), `history-${config.environment.DRAFTGATE_PREFIX}.sqlite`);

/** The history at DATABASE_URL. Without that, `embedded` says when to open the SQLite file: `if_there` never creates it. */
export async function openHistory(
  config: Config,
  embedded: "always" | "if_there" | "never",
): Promise<History | undefined> {
  const { DATABASE_URL } = config.environment;
  const file = embeddedFile(config);
  if (!DATABASE_URL && (embedded === "never" || (embedded === "if_there" && !existsSync(file)))) return undefined;
  // A process with no history loads no SQL library.
  const { createHistory } = await import("../shared/adapters/sql/history.ts");
  const engine = DATABASE_URL
    ? (await import("../shared/adapters/sql/postgres.ts")).postgres(DATABASE_URL)
    : (await import("../shared/adapters/sql/sqlite.ts")).sqlite(file);
  return createHistory(engine, config);
}

const CURES: Record<string, string> = {
  "28P01": "Put the right password in DATABASE_URL.",
  "28000": "Check the user in DATABASE_URL, and that pg_hba.conf lets it in.",
  "3D000": "Create the database that DATABASE_URL names.",
  "42501": "Let the user in DATABASE_URL create and use tables in its schema.",
  "22P05": "Create the database with the encoding UTF8.",
  "53100": "Free the database's disk.",
  ECONNREFUSED: "Start PostgreSQL, or check the host and port in DATABASE_URL.",
};

/** What went wrong with the history, and what to do. It never repeats DATABASE_URL, which holds a password. */
export function cureFor({ cause_code = "" }: HistoryUnavailable, config: Config): string {
  const cure = config.environment.DATABASE_URL
    ? (CURES[cause_code] ?? "Check DATABASE_URL, its sslmode, and that the network lets it through.")
    : `Check that ${embeddedFile(config)} is whole, and that it and its folder can be written.`;
  return `The history's database is not answering${cause_code && ` (${cause_code})`}. ${cure}`;
}
