import type { z } from "zod";
import {
  AggregatorOutput,
  ContextOutput,
  GroundingOutput,
  RouterOutput,
  RulesOutput,
  ScorerOutput,
} from "./stage-outputs.ts";

/**
 * The six stages, in an order in which they can run. `attempts` is how often a job may start before the stage counts
 * as crashed: only a lost worker or a lost connection starts one again. A check's deadline cuts `timeout_ms` short.
 * A stage that waits for a model takes its `concurrency` from DRAFTGATE_MODEL_CONCURRENCY.
 */
export const TOPOLOGY = {
  context: { needs: [], output: ContextOutput, attempts: 4, timeout_ms: 30_000, concurrency: 32 },
  rules: { needs: ["context"], output: RulesOutput, attempts: 4, timeout_ms: 30_000, concurrency: 16 },
  grounding: {
    needs: ["context", "rules"],
    output: GroundingOutput,
    attempts: 4,
    timeout_ms: 600_000,
    concurrency: 16,
  },
  scorer: {
    needs: ["context", "rules", "grounding"],
    output: ScorerOutput,
    attempts: 4,
    timeout_ms: 600_000,
    concurrency: "model",
  },
  aggregator: {
    needs: ["context", "rules", "grounding", "scorer"],
    output: AggregatorOutput,
    attempts: 4,
    timeout_ms: 5_000,
    concurrency: 16,
  },
  router: {
    needs: ["context", "rules", "grounding", "scorer", "aggregator"],
    output: RouterOutput,
    attempts: 4,
    timeout_ms: 30_000,
    concurrency: 16,
  },
} as const;

export type StageName = keyof typeof TOPOLOGY;
export type NeedsOf<S extends StageName> = (typeof TOPOLOGY)[S]["needs"][number];
export type OutputOf<S extends StageName> = z.infer<(typeof TOPOLOGY)[S]["output"]>;

export const STAGES = Object.keys(TOPOLOGY) as StageName[];

/** Validations have one stage of their own. */
export const VALIDATOR = { attempts: 4, timeout_ms: 600_000, concurrency: "model" } as const;

/** The outbox decides when a delivery is tried again, so its job runs once. One receiver may take only its share of the jobs. */
export const DELIVERY = { timeout_ms: 10_000, concurrency: 1024, per_receiver: 64 } as const;

/** One queue for each stage, one for validations, one for deliveries, and `checks`, where a CRM adds its own jobs. */
export const QUEUES = [...STAGES, "validator", "delivery", "checks"] as const;
export type QueueName = (typeof QUEUES)[number];

/** The stages that have no outcome yet, and every outcome that they need. */
export const readyStages = (finished: readonly string[]): StageName[] =>
  STAGES.filter((stage) => !finished.includes(stage) && TOPOLOGY[stage].needs.every((need) => finished.includes(need)));

/** The roles that every fleet must have. */
export const CHECKING_ROLES = ["gateway", ...STAGES, "validator", "delivery", "sweeper"] as const;

/** What a process can be told to run. */
export const ROLES = [...CHECKING_ROLES, "archiver"] as const;
export type Role = (typeof ROLES)[number];
