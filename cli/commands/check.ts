import type { JsonObject } from "../../shared/basics/json.ts";
import { DECISIONS } from "../../shared/domain/verdict.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { type Checked, gateOn } from "../../workers/in-process.ts";
import { type BatchOptions, runBatch } from "../rows/batch.ts";
import { createOverview } from "../rows/overview.ts";
import type { Done } from "../rows/run-rows.ts";
import { openSheet } from "../rows/sheet.ts";
import { showFault, showSkipped, showVerdict } from "../show.ts";

export interface CheckOptions extends BatchOptions {
  policy?: string;
  csv?: string;
  skipFacts?: boolean;
}

/** The issues that only say that nothing bears a statement out. */
const WITHOUT_FACTS = { severities: { unsupported_claim: { below_critical: "off" }, missing_status_check: "off" } };

const COLUMNS = "place case_id ticket_id author decision score issue_codes issues customer_message draft_reply".split(
  " ",
);

/** The texts are the stored ones, which hold no secret. */
function rowOf(done: Done<Checked>): JsonObject {
  const { place, case_id } = done;
  if ("error" in done) return { place, case_id, decision: "error", issues: done.error.message };
  const { decision, score, issues, route } = done.result.verdict;
  const found = issues.map(({ message, evidence, fix }) =>
    [message, evidence && `> ${evidence}`, fix].filter(Boolean).join("\n"),
  );
  return {
    ...done.result.stored.request,
    place,
    case_id,
    decision,
    score,
    issue_codes: [...new Set(issues.map(({ code }) => code))],
    issues: (decision === "send" ? found : [route.reason, ...found]).join("\n\n"),
  };
}

export async function check(file: string, options: CheckOptions): Promise<number> {
  const config = loadConfig({ policyFile: options.policy, policy: options.skipFacts ? WITHOUT_FACTS : undefined });
  const gate = gateOn(config, {}, { fault: showFault });
  await showSkipped(gate);
  const addRow = options.csv ? openSheet(options.csv, COLUMNS) : undefined;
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
