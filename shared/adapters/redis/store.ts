import type { History } from "../../domain/ports/history.ts";
import type { CallersJobs } from "../../domain/ports/queues.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Config } from "../../policy/config.ts";
import { createArchive } from "./archive.ts";
import { createAuditLog } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { createControlStore } from "./controls.ts";
import { redisCounters } from "./counters.ts";
import { createHeartbeats } from "./heartbeats.ts";
import { createItems } from "./items.ts";
import { createOutbox } from "./outbox.ts";
import { ownHistory } from "./own-history.ts";
import { createPolicies } from "./policies.ts";
import { createQuality } from "./quality.ts";
import { createRecords } from "./records.ts";
import { createSamples } from "./samples.ts";
import { createTickets } from "./tickets.ts";
import { createTrials } from "./trials.ts";
import { createUsers } from "./users.ts";
import { withHistory } from "./with-history.ts";
import { withMended } from "./with-mended.ts";

export function createStore(connections: Connections, config: Config, jobs: CallersJobs, history?: History): Store {
  const items = createItems(connections, config);
  const archive = createArchive(connections, config);
  const own = ownHistory(history, archive);
  const inRedis = {
    records: createRecords(connections, config),
    log: createAuditLog(connections, config),
    samples: createSamples(connections, config),
  };
  const kept = history ? withHistory(inRedis, own, connections, config) : inRedis;
  return {
    ...kept,
    records: withMended(kept.records),
    items,
    archive,
    history: {
      search: async (query) => (await own.required()).search(query),
      groups: async (...terms) => (await own.required()).groups(...terms),
      weeks: async (...terms) => (await own.required()).weeks(...terms),
    },
    quality: createQuality(connections, config, inRedis.log),
    outbox: createOutbox(connections, config),
    tickets: createTickets(connections, config, items, jobs, own),
    policies: createPolicies(connections, config),
    trials: createTrials(connections, config),
    users: createUsers(connections, config),
    controls: createControlStore(connections, config),
    heartbeats: createHeartbeats(connections, config),
    modelCounters: redisCounters(connections, config, "model"),
    loginTries: redisCounters(connections, config, "login"),
  };
}
