import { createQueues } from "../shared/adapters/bullmq/queues.ts";
import { createStore } from "../shared/adapters/redis/store.ts";
import type { Store } from "../shared/domain/ports/store.ts";
import { type Config, loadConfig } from "../shared/policy/config.ts";
import { createLogger } from "../shared/runtime/telemetry/logger.ts";
import { withConnections } from "./with-connections.ts";

/** Runs a command on the fleet's data. */
export function withStore<T>(work: (store: Store, config: Config) => Promise<T>): Promise<T> {
  const config = loadConfig();
  return withConnections(config, async (connections) => {
    const queues = createQueues(connections, createLogger("silent"));
    try {
      return await work(createStore(connections, config, queues), config);
    } finally {
      await queues.close(0);
    }
  });
}
