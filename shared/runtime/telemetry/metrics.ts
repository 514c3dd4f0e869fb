import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { within } from "../../basics/within.ts";
import { FailureReason } from "../../domain/failure.ts";
import { ISSUE_CODES, isIssueCode } from "../../domain/issue.ts";
import type { JobMeter, Meter, Sample } from "../../domain/ports/meter.ts";
import { ReviewAction } from "../../domain/review.ts";
import { QUEUES, STAGES } from "../../domain/topology.ts";
import { ValidationDecision, type ValidationResult } from "../../domain/validation.ts";
import { DECISIONS, Route, type Verdict } from "../../domain/verdict.ts";
import type { Config } from "../../policy/config.ts";
import { describeError } from "./errors.ts";
import type { Logger } from "./logger.ts";

export interface Metrics extends Meter, JobMeter {
  registry: Registry;
  /** Called by whoever wrote the verdict, so that each check counts once across the fleet. */
  checked(verdict: Verdict, seconds: number): void;
  /** Once for each draft that the gate tried to mend. */
  revised(outcome: (typeof REVISION_OUTCOMES)[number]): void;
  previewed(seconds: number): void;
  validationDecided(result: ValidationResult): void;
  /** An API request was answered with an error. */
  refused(status: number): void;
  deliveryTried(outcome: (typeof DELIVERY_OUTCOMES)[number]): void;
  reviewed(action: ReviewAction["action"]): void;
  /**
   * Adds a gauge of the whole fleet's state, which is read at each scrape. Every replica that has it reports the same,
   * so take the max. While Redis is down it has no samples, and the other metrics are still served.
   */
  watch(name: string, help: string, labelNames: string[], read: () => Promise<Sample[]>): void;
}

const DELIVERY_OUTCOMES = ["delivered", "retried", "dead"] as const;

const REVISION_OUTCOMES = ["passed", "failed"] as const;

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 3600];
const SCRAPE_MS = 1500;
const MODEL_STAGES = ["scorer", "validator"];
const RUNNING_STAGES = [...STAGES, "validator"];
const WORKED_QUEUES = QUEUES.filter((queue) => queue !== "checks");
const REFUSALS = ["400", "401", "403", "404", "409", "413", "429", "500", "503"];
const DIRECTIONS = ["input", "output"] as const;
/** How the executor can end a stage with no result. */
const STAGE_FAILURES: FailureReason[] = ["timeout", "deadline", "stage_error"];
/** Stands for the codes of a policy's own rubric, which are not a closed list. */
const OTHER_CODE = "custom";

/** Each label's name, with every value that it can have. */
type Labels = Record<string, readonly string[]>;

const seriesOf = (labels: Labels): Record<string, string>[] =>
  Object.entries(labels).reduce<Record<string, string>[]>(
    (all, [name, values]) => all.flatMap((series) => values.map((value) => ({ ...series, [name]: value }))),
    [{}],
  );

export function createMetrics(logger: Logger, { environment, policy }: Config): Metrics {
  const model = [environment.DRAFTGATE_MODEL, environment.DRAFTGATE_FALLBACK_MODEL].flatMap((name) => name ?? []);
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  // These gauges are named as counters, which promtool refuses.
  for (const kind of ["handles", "requests", "resources"]) registry.removeSingleMetric(`nodejs_active_${kind}_total`);

  // Every series starts at zero, so that a rate sees the first event.
  function counter(name: string, help: string, labels: Labels = {}): Counter {
    const made = new Counter({ name: `draftgate_${name}_total`, help, labelNames: Object.keys(labels), registers });
    for (const series of seriesOf(labels)) made.inc(series, 0);
    return made;
  }
  function histogram(name: string, help: string, labels: Labels = {}, buckets = SECONDS): Histogram {
    const made = new Histogram({
      name: `draftgate_${name}`,
      help,
      labelNames: Object.keys(labels),
      buckets,
      registers,
    });
    for (const series of seriesOf(labels)) made.zero(series);
    return made;
  }

  const checks = counter("checks", "Verdicts, by decision.", { decision: DECISIONS });
  const routes = counter("routes", "Verdicts, by who gets them next.", { action: Route.shape.action.options });
  const found = counter("issues", "Verdicts that have an issue, by its code.", {
    code: [...Object.keys(ISSUE_CODES), OTHER_CODE],
  });
  const incomplete = counter("incomplete_checks", "Verdicts for which a stage gave no result.");
  const revisions = counter("revisions", "Drafts that the gate tried to mend, by whether a mended text passed.", {
    outcome: REVISION_OUTCOMES,
  });
  const validations = counter("validations", "Model replies and submitted outputs that were validated.", {
    stage: MODEL_STAGES,
  });
  const validationErrors = counter(
    "validation_errors",
    "Validated replies and outputs that failed before any repair.",
    { stage: MODEL_STAGES },
  );
  const validationDecisions = counter("validation_decisions", "Results of the validator, by decision.", {
    decision: ValidationDecision.options,
  });
  const cost = counter("token_cost_usd", "What model requests cost, where usage and price are known.");
  const fallbacks = counter("fallback_usage", "Checks in which the primary model gave no answer.", {
    reason: FailureReason.options,
  });
  const tokens = counter("tokens", "Tokens, by model and direction.", { model, direction: DIRECTIONS });
  const noUsage = counter("model_replies_without_usage", "Model replies that reported no token usage.", { model });
  const noPrice = counter("model_replies_without_price", "Replies of a model whose price is not known.", { model });
  const failures = counter("stage_failures", "Runs of a stage that gave no result.", {
    stage: RUNNING_STAGES,
    reason: STAGE_FAILURES,
  });
  const contextLoads = counter("context_loads", "Requests for a ticket's context, by how they ended.", {
    source: policy.context.endpoints.map(({ name }) => name),
    outcome: ["loaded", "failed"],
  });
  const refusals = counter("refusals", "API requests that were answered with an error.", {
    status: [...REFUSALS, "other"],
  });
  const stalls = counter("job_stalls", "Jobs whose worker was lost.", { queue: WORKED_QUEUES });
  const jobFailures = counter("job_failures", "Jobs that failed, and are added again.", { queue: WORKED_QUEUES });
  const deliveries = counter("delivery_attempts", "Tries of a delivery, by how they ended.", {
    outcome: DELIVERY_OUTCOMES,
  });
  const reviews = counter("reviews", "What reviewers did.", { action: ReviewAction.shape.action.options });
  const coverage = histogram(
    "source_coverage",
    "The share of a draft's claims that a source supports.",
    {},
    [0, 0.25, 0.5, 0.75, 0.9, 1],
  );
  const checkSeconds = histogram("check_seconds", "From intake to verdict.");
  const previewSeconds = histogram("preview_seconds", "How long a preview took.");
  const waitSeconds = histogram("stage_wait_seconds", "How long a job waited for a worker.", { stage: WORKED_QUEUES });
  const runSeconds = histogram("stage_run_seconds", "How long a stage ran.", { stage: RUNNING_STAGES });

  return {
    registry,
    validated(stage, passed) {
      validations.inc({ stage });
      if (!passed) validationErrors.inc({ stage });
    },
    modelReplied(model, used, cost_usd) {
      if (!used) return noUsage.inc({ model });
      for (const direction of DIRECTIONS) tokens.inc({ model, direction }, used[direction]);
      return cost_usd === undefined ? noPrice.inc({ model }) : cost.inc(cost_usd);
    },
    modelComplained: (model, { status, code, param }) =>
      logger.warn({ model, status, code, param }, "model request failed"),
    contextAsked(source, failure) {
      contextLoads.inc({ source, outcome: failure ? "failed" : "loaded" });
      if (failure) logger.warn({ source, failure }, "context not loaded");
    },
    stageRan(stage, seconds, reason) {
      runSeconds.observe({ stage }, seconds);
      if (reason) failures.inc({ stage, reason });
    },
    fault: (stage, error) => logger.error({ stage, error: describeError(error) }, "stage failed"),
    checked({ decision, route, issues, grounding, audit }, seconds) {
      checks.inc({ decision });
      routes.inc({ action: route.action });
      for (const code of new Set(issues.map(({ code }) => (isIssueCode(code) ? code : OTHER_CODE))))
        found.inc({ code });
      if (Object.keys(audit.failed_stages).length > 0) incomplete.inc();
      checkSeconds.observe(seconds);
      if (grounding.source_coverage !== null) coverage.observe(grounding.source_coverage);
      if (audit.fallback_reason) fallbacks.inc({ reason: audit.fallback_reason });
    },
    revised: (outcome) => revisions.inc({ outcome }),
    previewed: (seconds) => previewSeconds.observe(seconds),
    validationDecided: ({ decision }) => validationDecisions.inc({ decision }),
    refused: (status) => refusals.inc({ status: REFUSALS.find((known) => known === String(status)) ?? "other" }),
    jobWaited: (stage, seconds) => waitSeconds.observe({ stage }, seconds),
    jobStalled: (queue) => stalls.inc({ queue }),
    jobFailed: (queue) => jobFailures.inc({ queue }),
    deliveryTried: (outcome) => deliveries.inc({ outcome }),
    reviewed: (action) => reviews.inc({ action }),
    watch(name, help, labelNames, read) {
      new Gauge({
        name: `draftgate_${name}`,
        help,
        labelNames,
        registers,
        async collect() {
          const samples = await within(SCRAPE_MS, read()).catch(() => undefined);
          this.reset();
          // A gauge with no labels is reset to 0, which would read as a figure.
          if (labelNames.length === 0) this.remove();
          for (const [labels, value] of samples ?? []) this.set(labels, value);
        },
      });
    },
  };
}
