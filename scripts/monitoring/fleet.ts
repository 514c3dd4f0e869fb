import type { Dashboard } from "@grafana/grafana-foundation-sdk/dashboard";
import { dashboard } from "./dashboard.ts";
import { type Drawn, graph, stat } from "./panels.ts";
import { gauge, ofFleet, perMinute, quantile } from "./queries.ts";

const workers = stat(
  {
    title: "Live workers",
    about: "Processes that sent a heartbeat in the last 15 s.",
    queries: { "{{role}}": gauge("workers", "role") },
  },
  ["red", [1, "green"]],
);

const checks = graph({
  title: "Checks a minute",
  about: "An incomplete check is one for which a stage gave no result.",
  queries: { finished: perMinute("checks"), incomplete: perMinute("incomplete_checks") },
});

const latency = graph({
  title: "From intake to verdict",
  about: "Bulk checks count too.",
  unit: "s",
  queries: {
    p50: quantile(0.5, "check_seconds"),
    p95: quantile(0.95, "check_seconds"),
    p99: quantile(0.99, "check_seconds"),
  },
});

const refusals = graph({
  title: "Refused requests a minute",
  about: "503 is Redis or a full backlog, 500 is the gate's fault, and the rest are the caller's.",
  queries: { "{{status}}": perMinute("refusals", "status") },
});

const backlog = graph({
  title: "Backlog",
  about: "Live and bulk jobs that wait in each queue, and all work that has no result yet.",
  queries: {
    "{{queue}}": `sum by (queue) (${gauge("queue_depth", "queue, state", 'state=~"waiting|bulk"')})`,
    "all unfinished": gauge("pending"),
  },
});

const oldest = (kind: string, state: string, about: string): Drawn =>
  graph({
    title: `Oldest ${kind} job`,
    about,
    unit: "s",
    queries: { "{{queue}}": gauge("queue_oldest_job_seconds", "queue", `state="${state}"`) },
  });

const waiting = graph({
  title: "Wait for a worker, p95",
  about: "A stage that rises here needs more replicas.",
  unit: "s",
  queries: { "{{stage}}": quantile(0.95, "stage_wait_seconds", "stage") },
});

const running = graph({
  title: "Run time, p95",
  about: "A stage that rises here waits for the model or the CRM, or lacks CPU.",
  unit: "s",
  queries: { "{{stage}}": quantile(0.95, "stage_run_seconds", "stage") },
});

const stalls = graph({
  title: "Stalls a minute",
  about: "Jobs whose worker was lost. Another worker does them again.",
  queries: { "{{queue}}": perMinute("job_stalls", "queue") },
});

const failures = graph({
  title: "Failures a minute",
  about: "`draftgate failed list` shows each.",
  queries: { "{{stage}}": perMinute("stage_failures", "stage"), "jobs added again": perMinute("job_failures") },
});

const tries = graph({
  title: "Delivery tries a minute",
  about: "Callbacks and notices, by how each try ended.",
  queries: { "{{outcome}}": perMinute("delivery_attempts", "outcome") },
});

const outbox = graph({
  title: "Outbox",
  about: "`draftgate deliveries list` shows the dead ones.",
  queries: { "{{state}}": gauge("deliveries", "state") },
});

const archiveLag = graph({
  title: "History's lag",
  about: "How long the oldest change has waited to reach SQL. Checks go on meanwhile.",
  unit: "s",
  queries: { lag: gauge("archive_lag_seconds") },
});

const archiveWaiting = graph({
  title: "Records that wait for the history",
  about: "They stay in Redis until the archiver has written them.",
  queries: { waiting: gauge("archive_waiting") },
});

const redis = graph({
  title: "Redis memory",
  about: "A full Redis takes no checks. A max of 0 means no limit.",
  unit: "bytes",
  queries: { "{{kind}}": gauge("redis_memory_bytes", "kind") },
});

// Every Node program has these series, so they are joined to one that only the gate has.
const ofRoles = (series: string): string =>
  `max by (component) (${series} and on (instance) ${ofFleet("draftgate_redis_up")})`;

const memory = graph({
  title: "Memory",
  about: "Of each role's largest replica.",
  unit: "bytes",
  queries: { "{{component}}": ofRoles(ofFleet("process_resident_memory_bytes")) },
});

const cpu = graph({
  title: "CPU",
  about: "Of each role's busiest replica. A process can use about one core.",
  unit: "percentunit",
  queries: { "{{component}}": ofRoles(`rate(${ofFleet("process_cpu_seconds_total")}[$__rate_interval])`) },
});

export const FLEET: Dashboard = dashboard("fleet", "now-3h", {
  Traffic: [[workers], [checks, latency, refusals]],
  Queues: [
    [
      backlog,
      oldest("live", "waiting", "At its deadline, 60 s by default, a check is decided on what exists."),
      oldest("bulk", "bulk", "A bulk check's deadline is an hour."),
    ],
  ],
  Stages: [
    [waiting, running],
    [stalls, failures],
  ],
  Deliveries: [[tries, outbox]],
  History: [[archiveLag, archiveWaiting]],
  Resources: [[redis, memory, cpu]],
});
