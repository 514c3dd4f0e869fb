import type { Connections } from "./connections.ts";
import { orUnavailable } from "./script.ts";

/** What the server says of itself. A managed Redis may keep some of it back, which is then undefined. */
export interface RedisState {
  version: string | undefined;
  isReplica: boolean;
  isCluster: boolean;
  used_bytes: number;
  /** 0 when there is no limit. */
  max_bytes: number;
  eviction: string | undefined;
  hasAof: boolean | undefined;
  isAofFailing: boolean;
}

export async function readRedisState({ store }: Connections): Promise<RedisState> {
  const lines = (await orUnavailable(store.info())).split("\r\n");
  const info: Partial<Record<string, string>> = Object.fromEntries(lines.map((line) => line.split(":")));
  return {
    version: info.redis_version,
    isReplica: info.role === "slave",
    isCluster: info.cluster_enabled === "1",
    // The buffers of the AOF and of replicas do not count against the limit.
    used_bytes: Number(info.used_memory) - Number(info.mem_not_counted_for_evict ?? 0),
    max_bytes: Number(info.maxmemory ?? 0),
    eviction: info.maxmemory_policy,
    hasAof: info.aof_enabled === undefined ? undefined : info.aof_enabled === "1",
    isAofFailing: info.aof_last_write_status === "err",
  };
}

/** Undefined where CONFIG is refused. */
export const readFsync = ({ store }: Connections): Promise<string | undefined> =>
  store.config("GET", "appendfsync").then(
    (reply) => Object.values(reply as object).at(-1),
    () => undefined,
  );

/** How far this machine's clock is ahead of Redis's. */
export async function readClockSkewMs({ store }: Connections): Promise<number> {
  const before = Date.now();
  const [seconds, micros] = await orUnavailable(store.time());
  return (before + Date.now()) / 2 - (Number(seconds) * 1000 + Number(micros) / 1000);
}

/** The checks and validations that were accepted and have no result yet. */
export const countPending = ({ store, prefix }: Connections): Promise<number> =>
  orUnavailable(store.zcard(`${prefix}:pending`));

export const IN_A_CLUSTER =
  "This is a node of a Redis Cluster. Draftgate works only while this node owns the slot of DRAFTGATE_PREFIX, and stops when a failover or a resharding moves it. Use one primary, with Sentinel for failover.";
