import { createQueues } from "../shared/adapters/bullmq/queues.ts";
import { createStore } from "../shared/adapters/redis/store.ts";
import { InputError } from "../shared/domain/input-error.ts";
import { type History, HistoryUnavailable, otherHistory } from "../shared/domain/ports/history.ts";
import type { Store } from "../shared/domain/ports/store.ts";
import { Refusal } from "../shared/domain/refusal.ts";
import { type Config, loadConfig } from "../shared/policy/config.ts";
import { currentConfigs } from "../shared/policy/edits.ts";
import { createLogger } from "../shared/runtime/telemetry/logger.ts";
import { cureFor, openHistory } from "./open-history.ts";
import { withConnections } from "./with-connections.ts";

/** Runs a command on the fleet's data, under its policy as leads have edited it. */
export function withStore<T>(
  work: (store: Store, config: Config, history: History | undefined) => Promise<T>,
  embedded: "always" | "if_there" = "if_there",
): Promise<T> {
  const config = loadConfig();
  return withConnections(config, async (connections) => {
    const queues = createQueues(connections, createLogger("silent"));
    const history = await openHistory(config, embedded);
    try {
      const store = createStore(connections, config, queues, history);
      return await work(store, await currentConfigs(config, store.policies)(), history);
    } catch (error) {
      if (error instanceof HistoryUnavailable) throw new InputError("invalid_config", cureFor(error, config));
      throw error instanceof Refusal ? new InputError("invalid_config", error.message) : error;
    } finally {
      await Promise.all([queues.close(0), history?.close()]);
    }
  });
}

/** The same, for a command that reads old records. It refuses when they are in a PostgreSQL that this process lacks. */
export const withAllRecords = <T>(work: (store: Store, config: Config) => Promise<T>): Promise<T> =>
  withStore(async (store, config, history) => {
    const { binding } = await store.archive.state();
    if (binding?.kind === "postgres" && history?.kind !== "postgres") throw otherHistory(binding);
    return work(store, config);
  });
