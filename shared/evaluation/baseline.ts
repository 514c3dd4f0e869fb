import { z } from "zod";
import { Decision } from "../domain/verdict.ts";
import { rounded } from "./statistics.ts";

/** What a run keeps of each case. `id` is its case_id, or else a hash of its request. */
export const CaseResult = z.object({ id: z.string(), decision: Decision, score: z.number(), right: z.boolean() });
export type CaseResult = z.infer<typeof CaseResult>;

export type Change = "fixed" | "regressed" | "neutral";

/** What a move to this decision means, by whether the old and the new one were right. */
export function changeOf(wasRight: boolean, isRight: boolean, decision: Decision): Change {
  if (isRight) return wasRight ? "neutral" : "fixed";
  return wasRight || decision === "send" ? "regressed" : "neutral";
}

export interface Comparison {
  matched: number;
  /** The mean change of score, over the cases that both runs have. */
  score_drift: number | null;
  /** Cases that were right and are now wrong, or that were wrong and are now wrongly sent. */
  regressions: number;
  changed: { id: string; from: Decision; to: Decision; change: Change }[];
}

export function compare(before: CaseResult[], after: CaseResult[]): Comparison {
  // Cases that share an id are paired in order.
  const earlier = new Map<string, CaseResult[]>();
  for (const result of before.toReversed()) earlier.get(result.id)?.push(result) ?? earlier.set(result.id, [result]);
  const changed: Comparison["changed"] = [];
  let [matched, drift] = [0, 0];
  for (const { id, decision, score, right } of after) {
    const was = earlier.get(id)?.pop();
    if (!was) continue;
    matched++;
    drift += score - was.score;
    if (decision !== was.decision)
      changed.push({
        id,
        from: was.decision,
        to: decision,
        change: changeOf(was.right, right, decision),
      });
  }
  return {
    matched,
    score_drift: matched > 0 ? rounded(drift / matched, 2) : null,
    regressions: changed.filter(({ change }) => change === "regressed").length,
    changed,
  };
}
