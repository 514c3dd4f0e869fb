import type { Counts } from "../domain/ports/quality.ts";
import type { Verdict } from "../domain/verdict.ts";
import type { CaseResult, Comparison } from "./baseline.ts";
import { addCounts, checkCounts, labelCounts } from "./counts.ts";
import type { EvalCase } from "./eval-case.ts";
import { type Figures, figuresOf } from "./figures.ts";
import { rounded } from "./statistics.ts";

export type Slice = Omit<Figures, "confusion" | "by_threshold" | "by_confidence"> & {
  latency_ms: Record<"p50" | "p95" | "max", number>;
};

/** What `draftgate eval --json` prints. */
export interface EvalRun extends Figures, Pick<Slice, "latency_ms"> {
  format: 1;
  at: string;
  policy_version: string;
  model: string;
  /** Rows that could not be read. They are in no figure. */
  errors: number;
  fallback_reasons: Counts;
  by_language: Record<string, Slice>;
  by_topic: Record<string, Slice>;
  /** `model` for the cases marked needs_model, and `rules` for the rest. */
  by_kind: Record<string, Slice>;
  baseline?: Comparison;
  /** Why the exit status is 1. */
  tripped: string[];
  results: CaseResult[];
}

export type MissKind = "false_allow" | "false_block" | "other";

/** How a verdict fails its case, if it does. */
export function missOf(
  { accepts, expected_issue_codes = [], forbidden_issue_codes = [] }: EvalCase,
  { decision, issues }: Verdict,
): MissKind | undefined {
  if (!accepts.includes(decision))
    return decision === "send"
      ? "false_allow"
      : decision === "block" && accepts.includes("send")
        ? "false_block"
        : "other";
  const has = (code: string): boolean => issues.some((issue) => issue.code === code);
  return expected_issue_codes.every(has) && !forbidden_issue_codes.some(has) ? undefined : "other";
}

interface Group {
  counts: Counts;
  times: number[];
}

function latencyOf({ times }: Group): Slice["latency_ms"] {
  const sorted = Float64Array.from(times).sort();
  const at = (share: number): number => rounded(sorted[Math.ceil(sorted.length * share) - 1] ?? 0, 1);
  return { p50: at(0.5), p95: at(0.95), max: at(1) };
}

export interface Tally {
  add(id: string, evalCase: EvalCase, verdict: Verdict, ms: number): void;
  finish(): Omit<EvalRun, "policy_version" | "model" | "errors" | "tripped">;
}

export function createTally(): Tally {
  const whole: Group = { counts: {}, times: [] };
  const splits = {
    by_language: new Map<string, Group>(),
    by_topic: new Map<string, Group>(),
    by_kind: new Map<string, Group>(),
  };
  const fallback_reasons: Counts = {};
  const results: CaseResult[] = [];
  const groupIn = (split: Map<string, Group>, name: string): Group =>
    split.get(name) ?? (split.set(name, { counts: {}, times: [] }).get(name) as Group);
  const slicesOf = (split: Map<string, Group>): Record<string, Slice> =>
    Object.fromEntries(
      [...split].sort().map(([name, group]) => {
        const {
          confusion: _confusion,
          by_threshold: _byScore,
          by_confidence: _byConfidence,
          ...figures
        } = figuresOf(group.counts);
        return [name, { ...figures, latency_ms: latencyOf(group) }];
      }),
    );

  return {
    add(id, evalCase, { decision, score, confidence, route, issues, risk, audit }, ms) {
      const judged = {
        ...audit,
        decision,
        score,
        confidence,
        route: route.action,
        issue_codes: issues.map(({ code }) => code),
      };
      const counts = addCounts(checkCounts(judged), labelCounts(judged, evalCase));
      const kind = evalCase.needs_model ? "model" : "rules";
      for (const group of [
        whole,
        groupIn(splits.by_language, audit.language),
        groupIn(splits.by_topic, risk.topic),
        groupIn(splits.by_kind, kind),
      ]) {
        addCounts(group.counts, counts);
        group.times.push(ms);
      }
      const reason = audit.fallback_reason ?? Object.values(audit.failed_stages)[0];
      if (reason) addCounts(fallback_reasons, { [reason]: 1 });
      results.push({ id, decision, score, right: evalCase.accepts.includes(decision) });
    },
    finish: () => ({
      format: 1,
      at: new Date().toISOString(),
      ...figuresOf(whole.counts),
      latency_ms: latencyOf(whole),
      fallback_reasons,
      by_language: slicesOf(splits.by_language),
      by_topic: slicesOf(splits.by_topic),
      by_kind: slicesOf(splits.by_kind),
      results,
    }),
  };
}
