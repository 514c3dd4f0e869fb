import type { JsonObject } from "../../shared/basics/json.ts";
import { DECISIONS } from "../../shared/domain/verdict.ts";
import { RESULT_COLUMNS, resultRowOf } from "../../shared/evaluation/result-sheet.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { type Checked, gateOn } from "../../workers/in-process.ts";
import { showFault, showSkipped } from "../output/notices.ts";
import { showVerdict } from "../output/results.ts";
import { type BatchOptions, runBatch } from "../rows/batch.ts";
import { createOverview } from "../rows/overview.ts";
import type { Done } from "../rows/run-rows.ts";
import { openSheet } from "../rows/sheet.ts";

export interface CheckOptions extends BatchOptions {
  policy?: string;
  csv?: string;
  skipFacts?: boolean;
}

/** The policy of --skip-facts: it turns off the issues that only say that a statement has no source. */
const WITHOUT_FACTS = { severities: { unsupported_claim: { below_critical: "off" }, missing_status_check: "off" } };

function rowOf(done: Done<Checked>): JsonObject {
  const { place, case_id } = done;
  return {
    ...("error" in done ? { decision: "error", issues: done.error.message } : resultRowOf(done.result)),
    place,
    case_id,
  };
}

export async function check(file: string, options: CheckOptions): Promise<number> {
  const config = loadConfig({ policyFile: options.policy, policy: options.skipFacts ? WITHOUT_FACTS : undefined });
  const gate = gateOn(config, {}, { fault: showFault });
  await showSkipped(gate);
  const addRow = options.csv ? openSheet(options.csv, RESULT_COLUMNS) : undefined;
  const overview = createOverview();
  return runBatch(file, options, {
    required: "draft_reply",
    decisions: DECISIONS,
    run: gate.check,
    answerOf: ({ verdict }) => verdict,
    show: showVerdict,
    note(done) {
      addRow?.(rowOf(done));
      if ("result" in done) overview.add(done.result.verdict);
    },
    closing: overview.lines,
  });
}
