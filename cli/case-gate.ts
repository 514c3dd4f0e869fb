import { openRecordedReplies, type RecordedReplies } from "../shared/adapters/models/recorded-replies.ts";
import { valueAt } from "../shared/basics/json.ts";
import type { EvalCase, Redacted } from "../shared/evaluation/eval-case.ts";
import type { Config } from "../shared/policy/config.ts";
import { type Checked, gateOn } from "../workers/in-process.ts";
import { CATALOG } from "../workers/rules/catalog.ts";
import type { Rule } from "../workers/rules/rule.ts";
import type { Extensions } from "../workers/stages.ts";
import { showFault, showSkipped } from "./output/notices.ts";

export interface CaseGate {
  check(evalCase: Pick<EvalCase, "request" | "redacted">): Promise<Checked>;
  recordings: RecordedReplies | undefined;
  /** How many cases to run at once. With no model it is one, since more would be no faster and would distort the latency. */
  atOnce(wanted: number): number;
}

/** In a stored draft, filler has replaced each leaked value. These rules raise the issues that the values had raised. */
const REDACTED_LEAKS: Rule[] = CATALOG.filter(({ code }) => code === "secret_leak" || code === "pii_leak").map(
  (rule) => ({
    ...rule,
    find: ({ request }) =>
      (valueAt(request.metadata, ["redacted"]) as Redacted)
        .filter(({ code }) => code === rule.code)
        .map(({ span }) => ({ submittedSpan: span, severity: "critical" })),
  }),
);

/** The real gate in this process, for eval cases. `replies` is a file of recorded model replies. */
export async function openCaseGate(
  config: Config,
  replies: string | undefined,
  uploads?: Extensions["uploads"],
): Promise<CaseGate> {
  const recordings = replies ? await openRecordedReplies(replies) : undefined;
  if (recordings?.isOutdated)
    console.error(
      `${replies} was recorded for earlier prompts, so its replies need recording again. This run does so.`,
    );
  const gate = gateOn(config, { rules: REDACTED_LEAKS, recordings, uploads }, { fault: showFault });
  await showSkipped(gate);
  return {
    recordings,
    check: ({ request, redacted }) => gate.check({ ...request, metadata: { redacted } }),
    atOnce: (wanted) => (config.environment.DRAFTGATE_MODEL ? wanted : 1),
  };
}
