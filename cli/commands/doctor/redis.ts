import type { Connections } from "../../../shared/adapters/redis/connections.ts";
import {
  IN_A_CLUSTER,
  type RedisState,
  readClockSkewMs,
  readFsync,
  readRedisState,
} from "../../../shared/adapters/redis/redis-state.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const OLDEST_VERSION = "6.2";
const NEARLY_FULL = 0.8;
const FULL = 0.98;
const MOST_SKEW_MS = 2000;

function server({ version, isReplica, isCluster }: RedisState): Finding {
  if (isReplica) return fail("redis", "This is a replica, which takes no writes. Point REDIS_URL at the primary.");
  if (version && version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0)
    return fail("redis", `Version ${version} lacks commands that the gate uses. Use ${OLDEST_VERSION} or later.`);
  if (isCluster) return warn("redis", IN_A_CLUSTER);
  return ok("redis", `Version ${version ?? "unknown"}, a primary.`);
}

function eviction({ eviction: policy }: RedisState): Finding {
  if (!policy) return warn("eviction", "Redis does not tell. See that maxmemory-policy is noeviction.");
  if (policy === "noeviction") return ok("eviction", "noeviction.");
  return fail("eviction", `${policy} drops accepted checks when memory is short. Set maxmemory-policy noeviction.`);
}

function durability({ hasAof, isAofFailing }: RedisState, fsync: string | undefined): Finding {
  if (isAofFailing) return fail("durability", "Redis cannot write its AOF, and refuses work. Free its disk.");
  if (hasAof === false)
    return warn("durability", "The AOF is off, so a restart loses checks and open reviews. Set appendonly yes.");
  if (!hasAof || !fsync)
    return warn("durability", "Redis does not tell. See that it has appendonly yes and appendfsync always.");
  if (fsync === "always") return ok("durability", "The AOF is synced before each answer.");
  return warn("durability", `With appendfsync ${fsync}, a crash can lose accepted checks. Set appendfsync always.`);
}

function memory({ used_bytes, max_bytes }: RedisState): Finding {
  const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;
  if (max_bytes === 0)
    return warn("memory", `${megabytes(used_bytes)} with no limit, so no alert can warn of the end. Set maxmemory.`);
  const use = `${megabytes(used_bytes)} of ${megabytes(max_bytes)}.`;
  if (used_bytes < NEARLY_FULL * max_bytes) return ok("memory", use);
  const finding = used_bytes < FULL * max_bytes ? warn : fail;
  return finding("memory", `${use} A full Redis takes no checks. Raise maxmemory, or shorten retention_days.`);
}

function clock(skew_ms: number): Finding {
  if (Math.abs(skew_ms) < MOST_SKEW_MS) return ok("clock", "It agrees with Redis's.");
  const gap = `${Math.round(Math.abs(skew_ms) / 1000)} s ${skew_ms > 0 ? "ahead of" : "behind"}`;
  return warn("clock", `It is ${gap} Redis's, and deadlines rest on it. Run NTP on every machine.`);
}

export async function examineRedis(connections: Connections): Promise<Finding[]> {
  await connections.probe();
  const state = await readRedisState(connections);
  return [
    server(state),
    eviction(state),
    durability(state, await readFsync(connections)),
    memory(state),
    clock(await readClockSkewMs(connections)),
  ];
}
