import type { Archive } from "./archive.ts";
import type { AuditLog } from "./audit-log.ts";
import type { Counters } from "./counters.ts";
import type { Heartbeats } from "./heartbeats.ts";
import type { HistoryReader } from "./history.ts";
import type { Items } from "./items.ts";
import type { Outbox } from "./outbox.ts";
import type { Policies } from "./policies.ts";
import type { ControlStore, Quality, Samples } from "./quality.ts";
import type { Records, Tickets } from "./records.ts";
import type { Trials } from "./trials.ts";
import type { Users } from "./users.ts";

/** All that is kept in Redis and in the history, the queues aside. */
export interface Store {
  records: Records;
  archive: Archive;
  history: HistoryReader;
  items: Items;
  log: AuditLog;
  quality: Quality;
  samples: Samples;
  outbox: Outbox;
  tickets: Tickets;
  policies: Policies;
  trials: Trials;
  users: Users;
  controls: ControlStore;
  heartbeats: Heartbeats;
  modelCounters: Counters;
  loginTries: Counters;
}
