import { existsSync } from "node:fs";
import { join } from "node:path";
import { createHistory } from "../shared/adapters/sql/history.ts";
import { postgres } from "../shared/adapters/sql/postgres.ts";
import { sqlite } from "../shared/adapters/sql/sqlite.ts";
import type { History, HistoryUnavailable } from "../shared/domain/ports/history.ts";
import type { Config } from "../shared/policy/config.ts";
import { dataFolder } from "./local-redis.ts";

/** Fleets with different prefixes may share a data folder, and each has a file of its own. */
export const embeddedFile = (config: Config): string =>
  join(dataFolder(config), `history-${config.environment.DRAFTGATE_PREFIX}.sqlite`);

/** The history at DATABASE_URL. Without that it is the embedded one, as far as `embedded` allows. */
export function openHistory(config: Config, embedded: "always" | "if_there" | "never"): History | undefined {
  const { DATABASE_URL } = config.environment;
  if (DATABASE_URL) return createHistory(postgres(DATABASE_URL), config);
  const file = embeddedFile(config);
  const isWanted = embedded === "always" || (embedded === "if_there" && existsSync(file));
  return isWanted ? createHistory(sqlite(file), config) : undefined;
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
