import { createArchive } from "../../../shared/adapters/redis/archive.ts";
import type { Connections } from "../../../shared/adapters/redis/connections.ts";
import { createHeartbeats } from "../../../shared/adapters/redis/heartbeats.ts";
import { MINUTE_MS } from "../../../shared/basics/time.ts";
import type { ArchiveState } from "../../../shared/domain/ports/archive.ts";
import { gatewaysWithoutDatabase, type Member } from "../../../shared/domain/ports/heartbeats.ts";
import { type Binding, type History, HistoryUnavailable, otherHistory } from "../../../shared/domain/ports/history.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { cureFor, embeddedFile, openHistory } from "../../open-history.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const MOST_LAG_MS = 5 * MINUTE_MS;

async function database(history: History | undefined, binding: Binding | undefined, config: Config): Promise<Finding> {
  try {
    if (binding && binding.id !== (await history?.identity())) return warn("history", otherHistory(binding).message);
    if (!history)
      return ok("history", "None is set up, so there is no search and no report. Set DATABASE_URL for one.");
    await history.identity();
    return ok(
      "history",
      history.kind === "postgres" ? "PostgreSQL answers." : `It is kept in ${embeddedFile(config)}.`,
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return fail("history", error instanceof HistoryUnavailable ? cureFor(error, config) : error.message);
  }
}

function archiver({ binding, waiting, lag_ms }: ArchiveState, members: Member[]): Finding {
  const live = members.filter(({ roles }) => roles.includes("archiver")).length;
  if (live === 0)
    return fail("archiver", `No live worker, and ${waiting} records wait. Start one: draftgate worker archiver`);
  if (!binding) return warn("archiver", "None has reached a history yet. Give it DATABASE_URL, and read its log.");
  if (lag_ms > MOST_LAG_MS)
    return fail(
      "archiver",
      `${waiting} records wait, the oldest for ${Math.round(lag_ms / MINUTE_MS)} minutes. Read its log.`,
    );
  if (binding.kind === "postgres" && gatewaysWithoutDatabase(members).length > 0)
    return warn("archiver", "A gateway runs without DATABASE_URL, so no record leaves Redis. Give it one.");
  return ok("archiver", `${live} live, and ${waiting} records wait.`);
}

export async function examineHistory(connections: Connections, config: Config): Promise<Finding[]> {
  const state = await createArchive(connections, config).state();
  const members = await createHeartbeats(connections, config).members();
  const history = await openHistory(config, "if_there");
  const found = await database(history, state.binding, config).finally(history?.close);
  const isWanted = members.length > 0 && (state.binding || config.environment.DATABASE_URL);
  return isWanted ? [found, archiver(state, members)] : [found];
}
