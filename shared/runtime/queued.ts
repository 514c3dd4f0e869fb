import { LRUCache } from "lru-cache";
import type { CheckRequest } from "../domain/check-request.ts";
import { authorOf } from "../domain/check-request.ts";
import type { Outcome } from "../domain/failure.ts";
import type { AuditRecord } from "../domain/log-entry.ts";
import type { Queues } from "../domain/ports/queues.ts";
import type { Begun, Records } from "../domain/ports/records.ts";
import { lapseOf, underControls } from "../domain/release.ts";
import { followUpOf } from "../domain/review-routing.ts";
import type { RouterOutput } from "../domain/stage-outputs.ts";
import type { Check, Outcomes, Stamp, Validation } from "../domain/submission.ts";
import { isValidationId, UNKNOWN_MAKER } from "../domain/submission.ts";
import type { Role } from "../domain/topology.ts";
import { readyStages, type StageName, TOPOLOGY, VALIDATOR } from "../domain/topology.ts";
import type { ValidationRequest, ValidationResult } from "../domain/validation.ts";
import type { Verdict } from "../domain/verdict.ts";
import { checkCounts, weekOf } from "../evaluation/counts.ts";
import type { Config } from "../policy/config.ts";
import { pinnedConfigs } from "../policy/stored-policy.ts";
import { scrubbed } from "../reading/sensitive/scrub.ts";
import { executeStage } from "./executor.ts";
import { runInline } from "./inline.ts";
import type { Pipeline } from "./pipeline.ts";
import { PENDING, revise } from "./revising.ts";
import { keyOf } from "./submission.ts";
import type { Logger } from "./telemetry/logger.ts";
import type { Metrics } from "./telemetry/metrics.ts";

/** Runs the pipeline's work over records in Redis. Every method may be called twice, or late, for one id. */
export interface QueuedRunner {
  runStage(stage: StageName, id: string): Promise<void>;
  runValidation(id: string): Promise<void>;
  /** Adds the jobs that a record needs next. */
  drive(id: string, finishedStages: string[], isBulk: boolean): Promise<void>;
  /** Decides on what exists, so that it works with any stage absent. */
  finishOverdue(id: string): Promise<void>;
}

const CRASHED = { ok: false, reason: "crashed" } as const;
const MISSED = { ok: false, reason: "deadline" } as const;

const HANDED_ON_CHARACTERS = 1_000_000;
const HANDED_ON_MS = 5000;

export interface RunnerPorts {
  /** The roles of this process. */
  roles: readonly Role[];
  pipeline: Pipeline;
  records: Records;
  queues: Queues;
  config: Config;
  metrics: Metrics;
  logger: Logger;
}

/** A check in flight, with the config under its pinned policy. */
interface Pinned extends Begun<CheckRequest> {
  check: Check;
  config: Config;
}

export function createQueuedRunner({
  roles,
  pipeline,
  records,
  queues,
  config: own,
  metrics,
  logger,
}: RunnerPorts): QueuedRunner {
  const pinnedConfig = pinnedConfigs(own, records.policy);

  /**
   * What this process knows of a check after it has run a stage. When it also gets the next stage's job, it need not read
   * the record again, and the stages share their readings of the text.
   */
  const handedOn = new LRUCache<string, Pinned>({
    maxSize: HANDED_ON_CHARACTERS,
    sizeCalculation: ({ size }) => size,
    ttl: HANDED_ON_MS,
  });

  /** The router needs the controls as they are now, and a start that may pay for a model must be counted before it does. */
  const takesHandedOn = (stage: StageName): boolean =>
    roles.includes(stage) && stage !== "router" && !(stage === "scorer" && own.environment.DRAFTGATE_MODEL);

  function takeHandedOn(id: string, stage: StageName): Pinned | undefined {
    const known = handedOn.get(`${id} ${stage}`);
    handedOn.delete(`${id} ${stage}`);
    return known;
  }

  async function beginCheck(id: string, stage: string): Promise<Pinned | undefined> {
    const begun = await records.begin<CheckRequest>(id, stage);
    if (!begun) return undefined;
    const { submission, stamps } = begun;
    const config = await pinnedConfig(submission.policy_version);
    const isMixed = !config || Object.values(stamps).some(({ code }) => code !== own.stamps().router?.code);
    return { ...begun, config: config ?? own, check: { ...submission, stamps, ...(isMixed && { is_mixed: true }) } };
  }

  /** Gives the verdict on a mended text, and starts its check if it has none. The draft's own check waits meanwhile. */
  async function checkAttempt(
    { check, isBulk }: Pinned,
    routed: Outcome<RouterOutput>,
    attempt: Check,
  ): Promise<Verdict | typeof PENDING | undefined> {
    const isOverdue = Date.now() >= check.deadline_at;
    if (isOverdue) await finishOverdueCheck(attempt.id);
    const found = await records.read(attempt.id);
    if (found) return "result" in found ? (found.result as Verdict) : PENDING;
    if (isOverdue) return undefined;
    // With this outcome in the record, the draft's verdict stays as it is however long the attempts take.
    await records.writeOutcome(check.id, "router", routed, own.stamps().router as Stamp);
    if (await records.claimAttempt(attempt, isBulk)) await enqueueAll(readyStages([]), attempt.id, isBulk);
    return PENDING;
  }

  async function finishCheck(begun: Pinned, routed: Outcomes["router"]): Promise<void> {
    const { check, config, controls, isTicketHeld } = begun;
    const concluded = pipeline.conclude(check, routed, config);
    const { stored, repeatable } = concluded;
    const revising = await revise<typeof PENDING>(check, concluded.verdict, config, (attempt) =>
      checkAttempt(begun, { ok: true, value: concluded }, attempt),
    );
    if (revising === PENDING) return;
    // What is held now goes to the operator, so it stays held when auto-send is back.
    const verdict = underControls({ ...concluded.verdict, revised: revising.revised }, controls, isTicketHeld);
    const { check_id, decision, score, route } = verdict;
    const { profile, pipeline_hash } = verdict.audit;
    const certificate = controls.certificates.get(profile)?.certificate;
    const isAuto = route.action === "auto_send";
    const audit: AuditRecord = {
      check_id,
      at: new Date().toISOString(),
      seconds: (Date.now() - check.received_at) / 1000,
      decision,
      score,
      confidence: verdict.confidence,
      route: route.action,
      issue_codes: verdict.issues.map(({ code }) => code),
      certificate_id: isAuto && certificate && !lapseOf(certificate, pipeline_hash) ? certificate.id : undefined,
      ...verdict.risk,
      ...verdict.audit,
    };
    const keepsKey = repeatable || keyOf(check.request) !== undefined;
    const followUp = followUpOf(check, verdict, stored, config);
    const is_audited = isAuto && Math.random() < config.profileOrDefault(profile).auto_send.audit_share;
    const quality = { week: weekOf(audit.at), profile, counts: checkCounts(audit), is_audited };
    const named = { ...audit, author: authorOf(stored.request), tags: stored.request?.tags };
    if (!(await records.finish(check_id, { result: verdict, stored, audit: named, keepsKey, followUp, quality })))
      return;
    metrics.checked(verdict, audit.seconds);
    if (revising.attempts > 0) metrics.revised(revising.revised ? "passed" : "failed");
    logger.info(audit, "check finished");
    const original = check.revises && (await beginCheck(check.revises, "sweeper"));
    if (original) await finishCheck(original, original.outcomes.router);
  }

  async function finishValidation(validation: Validation, result: ValidationResult): Promise<void> {
    const { id, request } = validation;
    const audit = { validation_id: id, at: new Date().toISOString(), ...result.audit };
    const keepsKey = result.audit.fallback_reason === null || keyOf(request) !== undefined;
    // A reviewer needs the sources to judge an action. The raw output is never kept.
    const stored =
      result.decision === "human_review"
        ? scrubbed({
            request: { ticket_id: request.ticket_id, retrieved_sources: request.sources },
            tool_names: request.tool_calls?.map((call) => call.function?.name ?? call.name ?? ""),
          })
        : {};
    const followUp = followUpOf(validation, result, stored, (await pinnedConfig(validation.policy_version)) ?? own);
    if (!(await records.finish(id, { result, stored, audit, keepsKey, followUp }))) return;
    metrics.validationDecided(result);
    logger.info(audit, "validation finished");
  }

  async function finishLate(begun: Pinned): Promise<void> {
    const { check, config, outcomes, starts } = begun;
    if (outcomes.router) return finishCheck(begun, outcomes.router);
    if (starts > TOPOLOGY.router.attempts) return finishCheck(begun, CRASHED);
    const { context = MISSED, rules = MISSED, scorer = MISSED, grounding = MISSED } = outcomes;
    // The aggregator runs again even if it has run, since a check that ran out of time is never `send`.
    const given = { context, rules, scorer, grounding };
    const { router } = await runInline(
      pipeline.stagesUnder(config),
      { ...check, deadline_at: Date.now() + TOPOLOGY.router.timeout_ms, is_overdue: true },
      metrics,
      given,
    );
    await finishCheck(begun, router);
  }

  async function finishOverdueCheck(id: string): Promise<void> {
    const begun = await beginCheck(id, "sweeper");
    if (begun) await finishLate(begun);
  }

  const enqueueAll = async (stages: StageName[], id: string, isBulk: boolean): Promise<void> => {
    await Promise.all(stages.map((stage) => queues.enqueue(stage, id, isBulk)));
  };

  return {
    async runStage(stage, id) {
      const begun = takeHandedOn(id, stage) ?? (await beginCheck(id, stage));
      if (!begun) return;
      const { check, config, outcomes, starts, isBulk } = begun;
      // An earlier release starts the scorer beside grounding. It is started again when grounding is done.
      if (TOPOLOGY[stage].needs.some((need) => !outcomes[need])) return;
      if (stage === "router" && Date.now() > check.deadline_at) return finishLate(begun);
      const countRequest = (): Promise<number> => records.countRequest(id, stage);
      const outcome =
        outcomes[stage] ??
        (starts > TOPOLOGY[stage].attempts
          ? CRASHED
          : await executeStage(pipeline.stagesUnder(config), stage, check, outcomes, countRequest, metrics));
      if (stage === "router") return finishCheck(begun, outcome as Outcomes["router"]);
      const stamp = check.is_mixed ? UNKNOWN_MAKER : (own.stamps()[stage] as Stamp);
      const { finished = [], isFirst } = (await records.writeOutcome(id, stage, outcome, stamp)) ?? {};
      const next = readyStages(finished).filter((each) => TOPOLOGY[each].needs.some((need) => need === stage));
      for (const each of next.filter((name) => isFirst && takesHandedOn(name)))
        handedOn.set(`${id} ${each}`, { ...begun, starts: 1, outcomes: { ...outcomes, [stage]: outcome } });
      await enqueueAll(next, id, isBulk);
    },

    async runValidation(id) {
      const begun = await records.begin<ValidationRequest>(id, "validator");
      if (!begun) return;
      const { submission, starts } = begun;
      const result =
        starts > VALIDATOR.attempts
          ? pipeline.giveUpValidation(submission, "crashed")
          : await pipeline.validate(submission, () => records.countRequest(id, "validator"));
      await finishValidation(submission, result);
    },

    drive: (id, finishedStages, isBulk) =>
      isValidationId(id)
        ? queues.enqueue("validator", id, isBulk)
        : // A check that has all its outcomes waits for a mended text's, and the router looks at that again.
          enqueueAll(readyStages(finishedStages.filter((stage) => stage !== "router")), id, isBulk),

    async finishOverdue(id) {
      if (isValidationId(id)) {
        const submission = (await records.begin<ValidationRequest>(id, "sweeper"))?.submission;
        return submission && finishValidation(submission, pipeline.giveUpValidation(submission, "deadline"));
      }
      await finishOverdueCheck(id);
    },
  };
}
