import type { Meter } from "../domain/ports/meter.ts";
import type { Check, Outcomes } from "../domain/submission.ts";
import { readyStages } from "../domain/topology.ts";
import { executeStage, localCount } from "./executor.ts";
import type { Stages } from "./stage.ts";

/** Data passes through JSON, as it does through Redis, so that both runners see the same. */
export const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** Runs in this process every stage that has no outcome yet. */
export async function runInline(stages: Stages, check: Check, meter: Meter, given: Outcomes = {}): Promise<Outcomes> {
  const outcomes: Outcomes = { ...given };
  for (let ready = readyStages(Object.keys(outcomes)); ready.length > 0; ready = readyStages(Object.keys(outcomes))) {
    const results = await Promise.all(
      ready.map(async (stage) => [
        stage,
        throughJson(await executeStage(stages, stage, check, outcomes, localCount(), meter)),
      ]),
    );
    Object.assign(outcomes, Object.fromEntries(results));
  }
  return outcomes;
}
