import type { z } from "zod";
import type { Outcome } from "../domain/failure.ts";
import type { Meter } from "../domain/ports/meter.ts";
import type { Check, Outcomes, Run } from "../domain/submission.ts";
import { type StageName, TOPOLOGY } from "../domain/topology.ts";
import type { StageInput, Stages } from "./stage.ts";
import { OutOfTime } from "./time-limit.ts";

export interface Execution<T> {
  name: string;
  work(run: Run): Promise<T> | T;
  output: z.ZodType<T>;
  timeout_ms: number;
  deadline_at: number;
  countRequest: Run["countRequest"];
}

/** After its signal aborts, a stage has this long to give what it has, such as the cost of a request that it dropped. */
const GRACE_MS = 250;

/** Runs one piece of work under its timeout, validates what it gives, and names any failure. It never throws. */
export async function execute<T>(
  { name, work, output, timeout_ms, deadline_at, countRequest }: Execution<T>,
  meter: Meter,
): Promise<Outcome<T>> {
  const started = performance.now();
  const left = deadline_at - Date.now();
  const controller = new AbortController();
  if (left <= 0) controller.abort();
  const late = { ok: false, reason: left <= timeout_ms ? "deadline" : "timeout" } as const;
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<Outcome<T>>((resolve) => {
    timer = setTimeout(
      () => {
        controller.abort();
        timer = setTimeout(resolve, GRACE_MS, late);
      },
      Math.max(0, Math.min(timeout_ms, left)),
    );
  });
  const done = (async (): Promise<Outcome<T>> => {
    try {
      return { ok: true, value: output.parse(await work({ signal: controller.signal, countRequest })) };
    } catch (error) {
      if (error instanceof OutOfTime) return controller.signal.aborted ? late : { ok: false, reason: "timeout" };
      meter.fault(name, error);
      return { ok: false, reason: "stage_error" };
    }
  })();
  const outcome = await Promise.race([done, overdue]);
  clearTimeout(timer);
  meter.stageRan(name, (performance.now() - started) / 1000, outcome.ok ? undefined : outcome.reason);
  return outcome;
}

/** Runs a stage on the outcomes that exist. One that does not counts as having missed the deadline. */
export function executeStage<S extends StageName>(
  stages: Stages,
  stage: S,
  check: Check,
  outcomes: Outcomes,
  countRequest: Run["countRequest"],
  meter: Meter,
): Promise<NonNullable<Outcomes[S]>> {
  const { needs, output, timeout_ms } = TOPOLOGY[stage];
  const input = {
    check: Date.now() > check.deadline_at ? { ...check, is_overdue: true } : check,
    ...Object.fromEntries(needs.map((need) => [need, outcomes[need] ?? { ok: false, reason: "deadline" }])),
  } as StageInput<S>;
  const execution = {
    name: stage,
    work: (run: Run): unknown => stages[stage](input, run),
    output: output as z.ZodType,
    timeout_ms,
    deadline_at: check.deadline_at,
    countRequest,
  };
  return execute(execution, meter) as Promise<NonNullable<Outcomes[S]>>;
}

/** Counts requests where there is no second start to guard against. */
export function localCount(): Run["countRequest"] {
  let count = 0;
  return async () => ++count;
}
