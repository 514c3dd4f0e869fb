import { memoryCounters } from "../shared/adapters/models/memory-counters.ts";
import { type Meter, SILENT_METER } from "../shared/domain/ports/meter.ts";
import { NO_CONTROLS, underControls } from "../shared/domain/release.ts";
import type { RouterOutput } from "../shared/domain/stage-outputs.ts";
import type { Check, Submission } from "../shared/domain/submission.ts";
import type { ValidationResult } from "../shared/domain/validation.ts";
import type { Config } from "../shared/policy/config.ts";
import { localCount } from "../shared/runtime/executor.ts";
import { runInline, throughJson } from "../shared/runtime/inline.ts";
import type { Pipeline } from "../shared/runtime/pipeline.ts";
import { revise } from "../shared/runtime/revising.ts";
import { type Extensions, wirePipeline } from "./stages.ts";

export type Checked = Pick<RouterOutput, "verdict" | "stored">;

export interface InProcessGate extends Pick<Pipeline, "knowledge"> {
  check(request: unknown): Promise<Checked>;
  validate(request: unknown): Promise<ValidationResult>;
}

const NO_CALLBACK = "callback_url was ignored: only the fleet sends callbacks.";

function inProcess<S extends Submission<unknown>>(submission: S): S {
  const { callback, warnings } = submission;
  return throughJson(callback ? { ...submission, warnings: [...warnings, NO_CALLBACK] } : submission);
}

export function gateOn(config: Config, extensions: Extensions, listeners: Partial<Meter> = {}): InProcessGate {
  const meter = { ...SILENT_METER, ...listeners };
  const pipeline = wirePipeline(config, memoryCounters(), meter, extensions);

  async function run(check: Check): Promise<Checked> {
    const { router } = await runInline(pipeline.stagesUnder(config), check, meter);
    const { verdict, stored } = pipeline.conclude(check, router, config);
    return { verdict: underControls(verdict, NO_CONTROLS), stored };
  }

  return {
    knowledge: pipeline.knowledge,
    async check(request) {
      // Reading a large knowledge base must not count against the first check's time.
      await pipeline.knowledge();
      const check = inProcess(pipeline.acceptCheck(request, config));
      const { verdict, stored } = await run(check);
      const { revised } = await revise<never>(check, verdict, config, async (attempt) => (await run(attempt)).verdict);
      return { verdict: { ...verdict, revised }, stored };
    },
    validate: async (request) => pipeline.validate(inProcess(pipeline.acceptValidation(request)), localCount()),
  };
}
