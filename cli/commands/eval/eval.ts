import { InputError } from "../../../shared/domain/input-error.ts";
import { compare } from "../../../shared/evaluation/baseline.ts";
import { evalCaseOf } from "../../../shared/evaluation/eval-case.ts";
import { createTally, type EvalRun, missOf } from "../../../shared/evaluation/run.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import { loadConfig } from "../../../shared/policy/config.ts";
import { openCaseGate } from "../../case-gate.ts";
import { showRowError } from "../../output/notices.ts";
import { type RunOptions, runRows } from "../../rows/run-rows.ts";
import { type GateOptions, readBaseline, trippedIn } from "./gates.ts";
import { openReport } from "./report-file.ts";
import { showRun } from "./summary.ts";

export interface EvalOptions extends RunOptions, GateOptions {
  json?: boolean;
  report?: string;
  language: Language;
  policy?: string;
  replies?: string;
}

/** Gives the exit status. */
export async function evaluate(file: string, options: EvalOptions): Promise<number> {
  if (options.maxDrift !== undefined && !options.baseline)
    throw new InputError("invalid_config", "--max-drift needs --baseline.");
  const config = loadConfig({ policyFile: options.policy });
  const before = options.baseline ? readBaseline(options.baseline) : undefined;
  const gate = await openCaseGate(config, options.replies);
  const report = options.report ? openReport(options.report, options.language) : undefined;
  const tally = createTally();
  let errors = 0;

  await runRows(
    file,
    { ...options, concurrency: gate.atOnce(options.concurrency) },
    {
      required: "draft_reply",
      async run(row) {
        const evalCase = evalCaseOf(row);
        const started = performance.now();
        return { evalCase, ...(await gate.check(evalCase)), ms: performance.now() - started };
      },
      take(done) {
        if ("error" in done) {
          errors++;
          return showRowError(done.name, done.error);
        }
        const { evalCase, verdict, stored, ms } = done.result;
        const id = String(done.case_id ?? verdict.ticket_id ?? verdict.audit.input_hash.slice(0, 23));
        tally.add(id, evalCase, verdict, ms);
        const kind = missOf(evalCase, verdict);
        if (kind)
          report?.add({
            id: done.case_id === undefined ? `${done.place}, ${id}` : id,
            kind,
            evalCase,
            verdict,
            stored,
          });
      },
    },
  );

  const { results, ...figures } = tally.finish();
  const measured = { ...figures, baseline: before && compare(before, results) };
  const model = config.environment.DRAFTGATE_MODEL ?? "builtin";
  const run: EvalRun = {
    ...measured,
    policy_version: config.version,
    model,
    errors,
    tripped: trippedIn(measured, options),
    results,
  };
  await report?.write(run);
  console.log(options.json ? JSON.stringify(run) : showRun(run));
  if (gate.recordings)
    console.error(
      `Model replies: ${gate.recordings.counts.played} played back, ${gate.recordings.counts.recorded} recorded.`,
    );
  for (const line of run.tripped) console.error(line);
  return errors > 0 ? 2 : run.tripped.length > 0 ? 1 : 0;
}
