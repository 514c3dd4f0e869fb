import type { Queues } from "../../domain/ports/queues.ts";
import type { Store } from "../../domain/ports/store.ts";
import { CHECKING_ROLES, ROLES } from "../../domain/topology.ts";
import type { Metrics } from "../../runtime/telemetry/metrics.ts";
import { sharedCall } from "../../runtime/telemetry/shared-call.ts";
import type { Connections } from "../redis/connections.ts";
import { countPending, readRedisState } from "../redis/redis-state.ts";
import { createInspector } from "./inspect.ts";

/** The state of the queues, the workers and Redis. Gateways and sweepers report it, so that each can report the other gone. */
export function watchFleet(
  { watch }: Metrics,
  connections: Connections,
  queues: Queues,
  { heartbeats, archive }: Pick<Store, "heartbeats" | "archive">,
): void {
  const { oldest } = createInspector(connections);
  // One scrape collects its gauges together, so they share one read.
  const archiveState = sharedCall(archive.state);
  watch("queue_depth", "Jobs in each queue.", ["queue", "state"], queues.depths);
  watch("queue_oldest_job_seconds", "How long the next job of each queue has waited.", ["queue", "state"], async () =>
    (await oldest()).map(({ seconds, ...labels }) => [labels, seconds]),
  );
  watch("pending", "Checks and validations that have no result yet.", [], async () => [
    [{}, await countPending(connections)],
  ]);
  watch("workers", "Live processes that have each role.", ["role"], async () => {
    const [members, { binding }] = await Promise.all([heartbeats.members(), archiveState()]);
    const needed = binding ? ROLES : CHECKING_ROLES;
    return needed.map((role) => [{ role }, members.filter(({ roles }) => roles.includes(role)).length]);
  });
  watch("archive_lag_seconds", "How long the oldest change has waited to reach the history.", [], async () => [
    [{}, (await archiveState()).lag_ms / 1000],
  ]);
  watch("archive_waiting", "Records with a change that the history lacks.", [], async () => [
    [{}, (await archiveState()).waiting],
  ]);
  watch("redis_memory_bytes", "Redis's memory in use, and its limit, which is 0 for none.", ["kind"], async () => {
    const { used_bytes, max_bytes } = await readRedisState(connections);
    return [
      [{ kind: "used" }, used_bytes],
      [{ kind: "max" }, max_bytes],
    ];
  });
}
