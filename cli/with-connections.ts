import { once } from "node:events";
import { type Connections, connect } from "../shared/adapters/redis/connections.ts";
import { within } from "../shared/basics/within.ts";
import { InputError } from "../shared/domain/input-error.ts";
import { StoreUnavailable } from "../shared/domain/ports/records.ts";
import { NOT_THIS_NODE } from "../shared/domain/refusal.ts";
import type { Config } from "../shared/policy/config.ts";
import { describeError } from "../shared/runtime/telemetry/errors.ts";
import { createLogger } from "../shared/runtime/telemetry/logger.ts";
import { dataFolder } from "./data-folder.ts";
import { startLocalRedis } from "./local-redis.ts";

const CONNECT_MS = 5000;
const LOOK_MS = 15_000;

const CURES: [code: RegExp, cure: string][] = [
  [/^(?:WRONGPASS|NOAUTH)/, "Put the right password in REDIS_URL: redis://:PASSWORD@HOST:6379."],
  [/^NOPERM/, "Give the user in REDIS_URL the right to run every command but the administrative ones, and INFO."],
  [/^(?:ENOTFOUND|EAI_)/, "Check the host's name in REDIS_URL."],
  [/^ECONNREFUSED/, "Start Redis, or check the host and port in REDIS_URL."],
  [/CERT|SIGNATURE/, "Name Redis as its certificate does, and give a private CA's file in NODE_EXTRA_CA_CERTS."],
  [/^(?:MOVED|ASK|CLUSTERDOWN)/, NOT_THIS_NODE],
  [/^LOADING/, "It is loading its data. Try again in a moment."],
];
const USUAL_CURE =
  "Check REDIS_URL, which starts with rediss:// for TLS, any REDIS_SENTINELS, and that the network lets them through.";

function unreachable(code = ""): InputError {
  const cure = CURES.find(([pattern]) => pattern.test(code))?.[1] ?? USUAL_CURE;
  return new InputError("invalid_config", `Redis is not answering${code && ` (${code})`}. ${cure}`);
}

async function untilReady({ store, queue }: Connections): Promise<void> {
  const waits = [store, queue].map((connection) => connection.status === "ready" || once(connection, "ready"));
  const ready = await within(CONNECT_MS, Promise.all(waits)).catch((error) => {
    throw unreachable(describeError(error).code);
  });
  if (!ready) throw unreachable();
}

/**
 * Connects a command to REDIS_URL, or else to the private Redis that `draftgate up` uses. When Redis cannot be used,
 * it throws an InputError that says why.
 */
export async function withConnections<T>(config: Config, work: (connections: Connections) => Promise<T>): Promise<T> {
  const { REDIS_URL } = config.environment;
  const local = REDIS_URL ? undefined : await startLocalRedis(dataFolder(config));
  const connections = await connect(
    REDIS_URL ?? (local?.address as string),
    config.environment,
    createLogger("silent"),
  );
  try {
    await untilReady(connections);
    return await work(connections);
  } catch (error) {
    throw error instanceof StoreUnavailable ? unreachable(error.code) : error;
  } finally {
    connections.close();
    await local?.stop();
  }
}

/** The same with a time limit, for a short look at the queues. Without one, BullMQ waits forever for a lost Redis. */
export const lookAtFleet = <T extends object>(
  config: Config,
  look: (connections: Connections) => Promise<T>,
): Promise<T> =>
  withConnections(config, async (connections) => {
    const seen = await within(LOOK_MS, look(connections));
    if (!seen) throw unreachable();
    return seen;
  });
