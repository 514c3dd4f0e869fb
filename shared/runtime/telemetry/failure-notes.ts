import { memoized } from "../../basics/memoized.ts";
import type { Failures } from "../../domain/ports/failures.ts";
import type { Run } from "../../domain/submission.ts";
import { STAGES, type StageName } from "../../domain/topology.ts";
import type { Config } from "../../policy/config.ts";
import type { Pipeline } from "../pipeline.ts";
import type { StageInput, Stages } from "../stage.ts";
import { OutOfTime } from "../time-limit.ts";
import { describeError } from "./errors.ts";
import type { Metrics } from "./metrics.ts";

/** The same metrics, which also write each failure that they count to the failure log. */
export function notingFailures(metrics: Metrics, { note }: Failures): Metrics {
  return {
    ...metrics,
    jobStalled(stage, id) {
      metrics.jobStalled(stage, id);
      note({ stage, id, reason: "stalled" });
    },
    jobFailed(stage, id, error) {
      metrics.jobFailed(stage, id, error);
      note({ stage, id, reason: "job_failed", error: describeError(error) });
    },
    checked(verdict, seconds) {
      metrics.checked(verdict, seconds);
      // The later stages of an overdue check only waited for the first.
      const failed = STAGES.flatMap((stage) => {
        const reason = verdict.audit.failed_stages[stage];
        return reason ? [{ stage, id: verdict.check_id, reason }] : [];
      });
      const firstLate = failed.find(({ reason }) => reason === "deadline");
      for (const failure of failed) if (failure.reason !== "deadline" || failure === firstLate) note(failure);
    },
    validationDecided(result) {
      metrics.validationDecided(result);
      const reason = result.audit.fallback_reason;
      if (reason) note({ stage: "validator", id: result.validation_id, reason });
    },
  };
}

/** The same pipeline, whose stages write where they threw to the failure log. A verdict keeps only the reason. */
export function notingErrors(pipeline: Pipeline, { note }: Failures): Pipeline {
  const noting =
    <S extends StageName>(stage: S, stages: Stages) =>
    async (input: StageInput<S>, run: Run): Promise<unknown> => {
      try {
        return await stages[stage](input, run);
      } catch (error) {
        if (!(error instanceof OutOfTime))
          note({ stage, id: input.check.id, reason: "stage_error", error: describeError(error) });
        throw error;
      }
    };
  const stagesUnder = memoized(
    (config: Config) =>
      Object.fromEntries(STAGES.map((stage) => [stage, noting(stage, pipeline.stagesUnder(config))])) as Stages,
  );
  return { ...pipeline, stagesUnder };
}
