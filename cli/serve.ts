import type { History } from "../shared/domain/ports/history.ts";
import type { Role } from "../shared/domain/topology.ts";
import type { Config } from "../shared/policy/config.ts";
import { createLogger } from "../shared/runtime/telemetry/logger.ts";
import { type Fleet, startFleet } from "./fleet.ts";

/** Runs the roles until SIGTERM, SIGINT or SIGHUP, and then stops them gracefully. */
export async function serve(
  roles: readonly Role[],
  config: Config,
  redisUrl: string,
  { history, onStart }: { history?: History; onStart?(fleet: Fleet): Promise<void> } = {},
): Promise<void> {
  const logger = createLogger(config.environment.LOG_LEVEL);
  const signal = new Promise<string>((resolve) => {
    for (const name of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(name, resolve);
  });
  const fleet = await startFleet(roles, config, redisUrl, logger, history);
  await onStart?.(fleet);
  logger.info({ signal: await signal }, "stopping");
  await fleet.stop();
  logger.info("stopped");
}
