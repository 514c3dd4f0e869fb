import type { Config } from "../config/config.ts";
import type { Counters } from "../llm/counters.ts";
import type { Connections } from "./connections.ts";
import { type ControlStore, createControlStore } from "./controls.ts";
import { redisCounters } from "./counters.ts";
import { createItems, type Items } from "./items.ts";
import { createLog, type Log } from "./log.ts";
import { createOutbox, type Outbox } from "./outbox.ts";
import { createQuality, type Quality } from "./quality.ts";
import { createRecords, type Records } from "./records.ts";
import { createSamples, type Samples } from "./samples.ts";
import { createTickets, type Tickets } from "./tickets.ts";
import { createUsers, type Users } from "./users.ts";

/** All that is kept in Redis, the queues aside. docs/storage.md lists the keys. */
export interface Store {
  records: Records;
  items: Items;
  log: Log;
  quality: Quality;
  samples: Samples;
  outbox: Outbox;
  tickets: Tickets;
  users: Users;
  controls: ControlStore;
  modelCounters: Counters;
  loginTries: Counters;
}

export function createStore(
  connections: Connections,
  config: Config,
  forgetJobs: (ids: string[]) => Promise<void>,
): Store {
  const items = createItems(connections, config);
  const log = createLog(connections, config);
  return {
    items,
    log,
    records: createRecords(connections, config),
    quality: createQuality(connections, config, log),
    samples: createSamples(connections, config),
    outbox: createOutbox(connections, config),
    tickets: createTickets(connections, config, items, forgetJobs),
    users: createUsers(connections, config),
    controls: createControlStore(connections, config),
    modelCounters: redisCounters(connections, config, "model"),
    loginTries: redisCounters(connections, config, "login"),
  };
}
