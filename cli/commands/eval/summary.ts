import { DECISIONS } from "../../../shared/domain/verdict.ts";
import type { Comparison } from "../../../shared/evaluation/baseline.ts";
import { confusionRows } from "../../../shared/evaluation/figures.ts";
import type { EvalRun } from "../../../shared/evaluation/run.ts";
import { dollars, percent, type Rate, rounded } from "../../../shared/evaluation/statistics.ts";
import { firstOf, showTable } from "../../output/lists.ts";

const SHOWN = 15;

const counted = ({ value, n }: Rate): string => `${Math.round((value ?? 0) * n)} of ${n}`;
const line = (name: string, rate: Rate): string[] => [
  name,
  percent(rate.value),
  `${percent(rate.low)} to ${percent(rate.high)}`,
  counted(rate),
];

function showBaseline({ matched, score_drift, changed }: Comparison): string {
  const worstFirst = changed.toSorted((a, b) => Number(b.change === "regressed") - Number(a.change === "regressed"));
  const lines = worstFirst.map(({ id, from, to, change }) => `${id}: ${from} → ${to} (${change})`);
  return [
    `Against the baseline: ${matched} cases in both, score drift ${score_drift ?? "–"}, ${changed.length} changed`,
    ...firstOf("case: baseline → now (change)", lines, SHOWN, "in --json and --report"),
  ].join("\n");
}

export function showRun(run: EvalRun): string {
  const { cases, errors, model, cost_usd, latency_ms, kappa, recall, fallback_reasons, results, baseline } = run;
  const slices = [
    run.by_language,
    run.by_topic,
    Object.keys(run.by_kind).length > 1
      ? { "needs no model": run.by_kind.rules, "needs a model": run.by_kind.model }
      : {},
  ].flatMap(Object.entries);
  const lacking = Object.entries(recall).filter(([, { value }]) => value !== 1);
  const sent = results.filter(({ right, decision }) => !right && decision === "send").map(({ id }) => id);
  const reasons = Object.entries(fallback_reasons).map((pair) => pair.join(": "));
  return [
    `${cases} cases, scored by ${model}${errors > 0 ? `. Rows that could not be read, and are in no figure: ${errors}` : ""}`,
    showTable(
      ["figure", "rate", "90% interval", "cases"],
      [
        line("False allows", run.false_allow_rate),
        line("Bad among sent", run.bad_among_sent),
        line("False blocks", run.false_block_rate),
        line("Good replies sent", run.good_sent_rate),
        line("Agreement", run.agreement),
        line("Review rate", run.review_rate),
        line("Fell back", run.fell_back),
      ],
    ),
    "Each interval is two-sided. Either end of it, taken alone, is a one-sided 95% bound.",
    reasons.length > 0 && `Cases that fell back count in every figure (${reasons.join(", ")}).`,
    `${kappa === null ? "" : `Kappa ${rounded(kappa, 2)}. `}Cost ${dollars(cost_usd.total)}${cost_usd.unknown > 0 ? `, and unknown for ${cost_usd.unknown} cases` : ""}. Latency ${latency_ms.p50} ms at p50, ${latency_ms.p95} ms at p95.`,
    showTable(
      ["expected ↓, given →", ...DECISIONS],
      confusionRows(run).map(({ expected, counts }) => [expected, ...counts]),
    ),
    showTable(
      ["group", "cases", "agreement", "false allows", "false blocks", "good sent"],
      slices.map(([name, slice]) => [
        name,
        slice.cases,
        percent(slice.agreement.value),
        ...[slice.false_allow_rate, slice.false_block_rate, slice.good_sent_rate].map(counted),
      ]),
    ),
    lacking.length > 0 &&
      `Expected issues that were not always found\n${showTable(
        ["issue", "found"],
        lacking.map(([code, rate]) => [code, counted(rate)]),
      )}`,
    sent.length > 0 && ["False allows", ...firstOf("case", sent, SHOWN, "in --report")].join("\n"),
    baseline && showBaseline(baseline),
  ]
    .filter(Boolean)
    .join("\n\n");
}
