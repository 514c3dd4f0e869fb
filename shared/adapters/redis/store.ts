import type { CallersJobs } from "../../domain/ports/queues.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Config } from "../../policy/config.ts";
import { createAuditLog } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { createControlStore } from "./controls.ts";
import { redisCounters } from "./counters.ts";
import { createHeartbeats } from "./heartbeats.ts";
import { createItems } from "./items.ts";
import { createOutbox } from "./outbox.ts";
import { createQuality } from "./quality.ts";
import { createRecords } from "./records.ts";
import { createSamples } from "./samples.ts";
import { createTickets } from "./tickets.ts";
import { createUsers } from "./users.ts";

export function createStore(connections: Connections, config: Config, jobs: CallersJobs): Store {
  const items = createItems(connections, config);
  const log = createAuditLog(connections, config);
  return {
    items,
    log,
    records: createRecords(connections, config),
    quality: createQuality(connections, config, log),
    samples: createSamples(connections, config),
    outbox: createOutbox(connections, config),
    tickets: createTickets(connections, config, items, jobs),
    users: createUsers(connections, config),
    controls: createControlStore(connections, config),
    heartbeats: createHeartbeats(connections, config),
    modelCounters: redisCounters(connections, config, "model"),
    loginTries: redisCounters(connections, config, "login"),
  };
}
