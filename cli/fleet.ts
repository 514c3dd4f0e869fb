import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { FastifyInstance } from "fastify";
import { watchFleet } from "../shared/adapters/bullmq/fleet-gauges.ts";
import { createQueues } from "../shared/adapters/bullmq/queues.ts";
import { memoryCounters } from "../shared/adapters/models/memory-counters.ts";
import { connect } from "../shared/adapters/redis/connections.ts";
import { createFailures } from "../shared/adapters/redis/failures.ts";
import { IN_A_CLUSTER, readRedisState } from "../shared/adapters/redis/redis-state.ts";
import { createStore } from "../shared/adapters/redis/store.ts";
import { createWaiter } from "../shared/adapters/redis/waiter.ts";
import { within } from "../shared/basics/within.ts";
import { InputError } from "../shared/domain/input-error.ts";
import type { History } from "../shared/domain/ports/history.ts";
import type { Store } from "../shared/domain/ports/store.ts";
import { DELIVERY, type Role, STAGES, TOPOLOGY, VALIDATOR } from "../shared/domain/topology.ts";
import type { Config } from "../shared/policy/config.ts";
import { currentConfigs } from "../shared/policy/edits.ts";
import { createQueuedRunner } from "../shared/runtime/queued.ts";
import { notingErrors, notingFailures } from "../shared/runtime/telemetry/failure-notes.ts";
import { watchStore } from "../shared/runtime/telemetry/gauges.ts";
import type { Logger } from "../shared/runtime/telemetry/logger.ts";
import { createMetrics } from "../shared/runtime/telemetry/metrics.ts";
import { watchQuality } from "../shared/runtime/telemetry/quality-gauges.ts";
import { runArchiver } from "../workers/archiver/archiver.ts";
import { historyRoutes } from "../workers/console/history-routes.ts";
import { addPages } from "../workers/console/pages/pages.ts";
import { reviewRoutes } from "../workers/console/routes.ts";
import { createServices } from "../workers/console/services.ts";
import { createCourier } from "../workers/delivery/delivery.ts";
import { createAccess } from "../workers/gateway/access.ts";
import { addApi } from "../workers/gateway/api.ts";
import { handleCallersJob } from "../workers/gateway/callers-jobs.ts";
import { createIntake } from "../workers/gateway/intake.ts";
import { panelRoute } from "../workers/gateway/panel-route.ts";
import { pingRoute } from "../workers/gateway/ping.ts";
import { createPreview } from "../workers/gateway/previews.ts";
import { createServer } from "../workers/gateway/server.ts";
import { readUpload } from "../workers/read-upload.ts";
import { wirePipeline } from "../workers/stages.ts";
import { sweep } from "../workers/sweeper/sweeper.ts";

export interface Fleet {
  url: string;
  store: Store;
  /** Takes no new work, answers waiting callers with what there is, and lets running jobs end. */
  stop(): Promise<void>;
}

const CALLERS_JOBS_AT_ONCE = 64;

const afterAbort = (signal: AbortSignal, ms: number): Promise<void> =>
  once(signal, "abort").then(() => sleep(ms, undefined, { ref: false }));

function listen(server: FastifyInstance, host: string, port: number): Promise<string> {
  return server.listen({ host, port }).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      "invalid_config",
      `Cannot listen on ${host}:${port} (${error.code}). Set another PORT or HOST.`,
    );
  });
}

/** Builds the adapters and starts the given roles in this process. A bad setting throws before any job is taken. */
export async function startFleet(
  roles: readonly Role[],
  config: Config,
  redisUrl: string,
  logger: Logger,
  history?: History,
): Promise<Fleet> {
  const { HOST, PORT, DRAFTGATE_DEADLINE_MS, DRAFTGATE_MODEL_CONCURRENCY, DRAFTGATE_MODEL } = config.environment;
  const connections = await connect(redisUrl, config.environment, logger);
  const queues = createQueues(connections, logger);
  const store = createStore(connections, config, queues, history);
  const { records, heartbeats } = store;
  const waiter = roles.includes("gateway") ? createWaiter(connections, records) : undefined;
  const failures = createFailures(connections, config);
  const metrics = notingFailures(createMetrics(logger, config), failures);
  metrics.watch("redis_up", "1 while Redis answers this process.", [], async () => [
    [
      {},
      (await within(
        1000,
        connections.probe().then(
          () => 1,
          () => 0,
        ),
      )) ?? 0,
    ],
  ]);
  if (roles.includes("gateway") || roles.includes("sweeper")) watchFleet(metrics, connections, queues, store);
  const server = createServer({ probe: connections.probe, metrics, logger });
  const stopping = new AbortController();
  const loops: Promise<void>[] = [];

  async function stop(): Promise<void> {
    stopping.abort();
    const closing = server.close();
    waiter?.release();
    await Promise.all([within(5000, closing), ...loops, queues.close(DRAFTGATE_DEADLINE_MS + 1000)]);
    await history?.close();
    connections.close();
  }

  try {
    if ((await readRedisState(connections).catch(() => undefined))?.isCluster) logger.warn(IN_A_CLUSTER);
    const pipeline = notingErrors(
      wirePipeline(config, store.modelCounters, metrics, { uploads: store.policies }, roles),
      failures,
    );
    for (const { skipped } of await pipeline.knowledge()) for (const sentence of skipped) logger.warn(sentence);
    const currentConfig = currentConfigs(config, store.policies);
    const ports = { ...store, config, currentConfig, metrics, logger };
    const runner = createQueuedRunner({ ...ports, roles, pipeline, queues });
    const courier = roles.includes("delivery")
      ? createCourier({ ...ports, enqueue: (id) => queues.enqueue("delivery", id, false) })
      : undefined;
    const intake = waiter && createIntake({ ...ports, pipeline, waiter, drive: runner.drive });
    if (intake) {
      const services = createServices({ ...ports, pipeline, readUpload, signal: stopping.signal });
      const api = {
        intake,
        preview: createPreview({ pipeline, currentConfig, metrics, counters: memoryCounters() }),
        authorize: createAccess(config, store.users.userOf),
        hasPanels: config.policy.api_keys.some(({ panel }) => panel),
      };
      await addApi(server, api, [
        pingRoute,
        panelRoute(currentConfig),
        ...historyRoutes(services),
        ...reviewRoutes(services),
      ]);
      await addPages(server, services);
      watchStore(metrics, store);
      watchQuality(metrics, store, config.profileNames, currentConfig);
    }
    // Workers on one machine would all want the gateway's port.
    const url = await listen(server, HOST, PORT ?? (intake ? 8080 : 0));

    const atOnce = ({ concurrency }: { concurrency: number | "model" }): number =>
      concurrency === "model" ? DRAFTGATE_MODEL_CONCURRENCY : concurrency;
    for (const stage of STAGES.filter((each) => roles.includes(each)))
      queues.work(stage, atOnce(TOPOLOGY[stage]), metrics, (id) => runner.runStage(stage, id));
    if (roles.includes("validator")) queues.work("validator", atOnce(VALIDATOR), metrics, runner.runValidation);
    if (roles.includes("sweeper"))
      loops.push(
        sweep(
          { ...runner, takeDue: records.takeDue, expireCallersJobs: queues.expireCallersJobs, logger },
          stopping.signal,
        ),
      );
    if (roles.includes("archiver") && history)
      // What it has in hand goes to another replica, so a database that hangs need not hold up a stop.
      loops.push(
        Promise.race([runArchiver({ ...ports, history }, stopping.signal), afterAbort(stopping.signal, 5000)]),
      );
    else if (roles.includes("archiver")) logger.info("DATABASE_URL is not set, so the archiver has nothing to do");
    if (courier) {
      queues.work("delivery", DELIVERY.concurrency, metrics, courier.deliver);
      loops.push(courier.relay(stopping.signal));
    }
    if (intake) queues.workForCallers(CALLERS_JOBS_AT_ONCE, (job) => handleCallersJob(job, intake, records.noteJob));
    loops.push(heartbeats.beat(roles, url, stopping.signal));
    logger.info({ url, roles, policy_version: config.version, model: DRAFTGATE_MODEL ?? "builtin" }, "started");
    return { url, store, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
