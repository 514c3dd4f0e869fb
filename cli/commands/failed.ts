import { createInspector } from "../../shared/adapters/bullmq/inspect.ts";
import type { Connections } from "../../shared/adapters/redis/connections.ts";
import { createFailures } from "../../shared/adapters/redis/failures.ts";
import { createRecords } from "../../shared/adapters/redis/records.ts";
import { isVerdict } from "../../shared/domain/check-record.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Failure } from "../../shared/domain/ports/failures.ts";
import { isRecordId } from "../../shared/domain/submission.ts";
import { type Config, loadConfig } from "../../shared/policy/config.ts";
import { printList } from "../output/lists.ts";
import { lookAtFleet } from "../with-connections.ts";

const MOST_CALLERS_JOBS = 10_000;

async function allFailures(connections: Connections, config: Config): Promise<Failure[]> {
  const lists = await Promise.all([
    createFailures(connections, config).list(),
    createInspector(connections).failedCallersJobs(MOST_CALLERS_JOBS),
  ]);
  const all = lists.flat();
  // A stage that threw is logged twice: by its worker, with the error, and with the verdict. Only the first is kept.
  const keyOf = ({ id, stage, reason }: Failure): string => `${id} ${stage} ${reason}`;
  const explained = new Set(all.filter(({ error }) => error).map(keyOf));
  return all.filter((each) => each.error || !explained.has(keyOf(each))).sort((a, b) => b.at.localeCompare(a.at));
}

/** What became of the work, with none of its texts. */
async function stateOf(id: string, connections: Connections, config: Config): Promise<object | undefined> {
  const found = isRecordId(id) ? await createRecords(connections, config).read(id) : undefined;
  if (!found) return undefined;
  if ("submission" in found) {
    const { trace_id, deadline_at } = found.submission;
    const stages = await createFailures(connections, config).progress(id);
    return { status: "pending", trace_id, deadline_at: new Date(deadline_at).toISOString(), stages };
  }
  const { result } = found;
  const { trace_id, fallback_reason } = result.audit;
  const more = isVerdict(result) ? { route: result.route.action, failed_stages: result.audit.failed_stages } : {};
  return { status: "done", decision: result.decision, ...more, fallback_reason, trace_id };
}

const printFailures = (failures: Failure[]): void =>
  printList(
    ["time", "stage", "reason", "id", "host", "error"],
    failures.map(({ at, stage, reason, id, host, error = {} }) => [
      at,
      stage,
      reason,
      id,
      host ?? "-",
      Object.values(error).join(" "),
    ]),
  );

export async function listFailed(options: { stage?: string; limit: number; json?: boolean }): Promise<void> {
  const config = loadConfig();
  const all = await lookAtFleet(config, (connections) => allFailures(connections, config));
  const matching = all.filter(({ stage }) => !options.stage || stage === options.stage);
  const shown = matching.slice(0, options.limit);
  if (options.json) {
    for (const failure of shown) console.log(JSON.stringify(failure));
    return;
  }
  printFailures(shown);
  const part = shown.length < matching.length ? `, of which these are the latest ${shown.length}` : "";
  const next = shown.length > 0 ? " Look into one with `draftgate failed show ID`." : "";
  console.log(`Failures: ${matching.length}${part}.${next}`);
}

export async function showFailed(id: string, { json }: { json?: boolean }): Promise<void> {
  const config = loadConfig();
  // A delivery's id starts with its record's.
  const recordId = id.split("-")[0] as string;
  const [all, state] = await lookAtFleet(config, (connections) =>
    Promise.all([allFailures(connections, config), stateOf(recordId, connections, config)]),
  );
  const failures = all.filter((each) => each.id === id || each.id.startsWith(`${id}-`)).reverse();
  if (failures.length === 0 && !state)
    throw new InputError("invalid_request", "Nothing has that id. `draftgate failed list` shows the failures.");
  if (json) return console.log(JSON.stringify({ id, ...state, failures }));
  for (const [name, value] of Object.entries(state ?? {}))
    console.log(`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  printFailures(failures);
  if (failures.length === 0) console.log("No failure of it is in the log.");
}
