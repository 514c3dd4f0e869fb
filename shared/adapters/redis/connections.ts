import { once } from "node:events";
import { Redis, type RedisOptions } from "ioredis";
import { within } from "../../basics/within.ts";
import type { Environment } from "../../policy/environment.ts";
import { describeError } from "../../runtime/telemetry/errors.ts";
import type { Logger } from "../../runtime/telemetry/logger.ts";
import { orUnavailable } from "./script.ts";

export type { Redis };

export interface Connections {
  /** Starts every key and queue. Its braces are a hash tag, which keeps them in one slot of a cluster. */
  prefix: string;
  /** Fails at once while Redis is down, and within 1.5 s while it is silent. */
  store: Redis;
  /** Waits for Redis to come back, as BullMQ requires. */
  queue: Redis;
  subscriber: Redis;
  /** Rejects with StoreUnavailable unless Redis serves the prefix's keys. */
  probe(): Promise<void>;
  close(): void;
}

type Options = Omit<RedisOptions, "replyMapping">;

const COMMAND_TIMEOUT_MS = 1500;

/** A connection that has been silent this long with a command open is dropped. BullMQ blocks for 10 s at most. */
const SOCKET_TIMEOUT_MS = 15_000;

/** With Sentinel, the URL's host is the name of the master, and its password and its TLS still hold. */
function routeTo(url: string, { REDIS_SENTINELS, REDIS_SENTINEL_PASSWORD }: Environment): Options {
  if (!URL.canParse(url)) return {};
  const { hostname, protocol } = new URL(url);
  const isTls = protocol === "rediss:";
  // Node sends no server name unless it is given one, and a managed Redis may be found by it.
  if (REDIS_SENTINELS.length === 0)
    return isTls && /^[^[]*[a-z]/i.test(hostname) ? { tls: { servername: hostname } } : {};
  return {
    name: hostname,
    sentinels: REDIS_SENTINELS,
    sentinelPassword: REDIS_SENTINEL_PASSWORD,
    sentinelCommandTimeout: COMMAND_TIMEOUT_MS,
    failoverDetector: true,
    enableTLSForSentinelMode: isTls,
    sentinelTLS: isTls ? {} : undefined,
  };
}

/**
 * Sends the commands of one turn of the event loop in one write. A write for each is a sixth of a worker's CPU time,
 * and ioredis's auto-pipelining costs more than it saves.
 */
class CorkedRedis extends Redis {
  override sendCommand(...command: Parameters<Redis["sendCommand"]>): unknown {
    const { stream } = this;
    if (stream?.writableCorked === 0) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    return super.sendCommand(...command);
  }
}

/** Gives the first connection a moment, and does not need it to succeed: every connection retries for good. */
export async function connect(url: string, environment: Environment, logger: Logger): Promise<Connections> {
  const open = (options: Options): Redis =>
    new CorkedRedis(url, {
      retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
      connectTimeout: 3000,
      socketTimeout: SOCKET_TIMEOUT_MS,
      // After a failover, the old primary stays connected as a replica.
      reconnectOnError: ({ message }) => message.includes("READONLY"),
      ...routeTo(url, environment),
      ...options,
    }).on("error", () => {});
  const store = open({ enableOfflineQueue: false, maxRetriesPerRequest: 0, commandTimeout: COMMAND_TIMEOUT_MS });
  const queue = open({ maxRetriesPerRequest: null });
  const subscriber = open({ maxRetriesPerRequest: null });

  let isDown = false;
  store.on("error", (error) => {
    if (!isDown) logger.error({ error: describeError(error) }, "Redis is unreachable: check REDIS_URL. Retrying.");
    isDown = true;
  });
  store.on("ready", () => {
    if (isDown) logger.info("Redis is back");
    isDown = false;
  });
  await within(
    COMMAND_TIMEOUT_MS,
    once(store, "ready").catch(() => {}),
  );

  const prefix = `{${environment.DRAFTGATE_PREFIX}}`;
  return {
    prefix,
    store,
    queue,
    subscriber,
    // Any node of a cluster answers a PING, and only one has the keys.
    probe: async () => void (await orUnavailable(store.exists(prefix))),
    close() {
      for (const connection of [store, queue, subscriber]) connection.disconnect();
    },
  };
}
