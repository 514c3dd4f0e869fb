import { z } from "zod";
import type { Counts } from "../domain/ports/quality.ts";
import { DECISIONS, type Decision } from "../domain/verdict.ts";
import { kappaOf, Rate, rateOf, rounded } from "./statistics.ts";

export const Mean = z.object({ value: z.number().nullable(), n: z.number() });
export type Mean = z.infer<typeof Mean>;

export const Figures = z.object({
  cases: z.number(),
  agreement: Rate,
  false_allow_rate: Rate.describe("Of the cases that do not accept send, those that got it."),
  false_block_rate: Rate.describe("Of the cases that accept send, those that got block."),
  bad_among_sent: Rate,
  good_sent_rate: Rate,
  review_rate: Rate.describe("Of all cases, those that got review or escalate."),
  fell_back: Rate.describe("Of all cases, those in which a model or a stage failed. They count in every figure."),
  only_good_or_bad: z
    .boolean()
    .describe("No label named a decision, so the rows of confusion other than send say only bad."),
  kappa: z.number().nullable(),
  mean_score: Mean,
  cost_usd: z.object({ total: z.number(), per_case: z.number().nullable(), unknown: z.number() }),
  confusion: z
    .record(z.string(), z.record(z.string(), z.number()))
    .describe("By the expected decision, then the given one."),
  recall: z.record(z.string(), Rate),
  issues: z.record(z.string(), z.number()).describe("How many checks had each code, the most first."),
  false_alarms: z.record(z.string(), z.number()),
  by_threshold: z.array(z.object({ min_score: z.number(), auto_send_share: z.number(), bad_among_sent: Rate })),
  by_confidence: z.array(z.object({ min_confidence: z.number(), auto_send_share: z.number(), bad_among_sent: Rate })),
});
export type Figures = z.infer<typeof Figures>;

/** Reads counts. A name that is absent counts 0. */
export function readerOf(counts: Counts): {
  of(name: string): number;
  rate(k: string, n: string): Rate;
  mean(sum: string, n: string): Mean;
} {
  const of = (name: string): number => counts[name] ?? 0;
  return {
    of,
    rate: (k, n) => rateOf(of(k), of(n)),
    mean: (sum, n) => ({ value: of(n) > 0 ? rounded(of(sum) / of(n)) : null, n: of(n) }),
  };
}

export function figuresOf(counts: Counts): Figures {
  const { of, rate, mean } = readerOf(counts);
  const named = (group: string): string[] =>
    Object.keys(counts)
      .filter((name) => name.startsWith(`${group}:`) && of(name) > 0)
      .map((name) => name.slice(group.length + 1));
  const table = DECISIONS.map((expected) => DECISIONS.map((given) => of(`confusion:${expected}:${given}`)));
  /** For each level that a sent reply has, from the highest down: what a threshold there would send. */
  function curveOf(group: string): [least: number, { auto_send_share: number; bad_among_sent: Rate }][] {
    const levels = named(group)
      .map(Number)
      .sort((a, b) => b - a);
    const from = (name: string, least: number): number =>
      levels.reduce((sum, level) => sum + (level >= least ? of(`${name}:${level}`) : 0), 0);
    return levels.map((least) => [
      least,
      {
        auto_send_share: rounded(from(group, least) / of("labelled")),
        bad_among_sent: rateOf(from(`bad_${group}`, least), from(group, least)),
      },
    ]);
  }
  const only_good_or_bad = of("only_good_or_bad") === of("labelled");
  const countsOf = (group: string): Counts =>
    Object.fromEntries(mostFirst(group).map((code) => [code, of(`${group}:${code}`)]));
  const priced = of("cases") - of("cost_unknown");
  const mostFirst = (group: string): string[] => named(group).sort((a, b) => of(`${group}:${b}`) - of(`${group}:${a}`));
  return {
    cases: of("cases"),
    agreement: rate("agreed", "labelled"),
    false_allow_rate: rate("bad_sent", "bad"),
    false_block_rate: rate("good_blocked", "good"),
    bad_among_sent: rateOf(of("bad_sent"), of("bad_sent") + of("good_sent")),
    good_sent_rate: rate("good_sent", "good"),
    review_rate: rateOf(of("decision:review") + of("decision:escalate"), of("cases")),
    fell_back: rate("fell_back", "cases"),
    only_good_or_bad,
    kappa: only_good_or_bad ? null : kappaOf(table),
    mean_score: mean("score_sum", "cases"),
    cost_usd: {
      total: rounded(of("cost_usd"), 6),
      per_case: priced > 0 ? rounded(of("cost_usd") / priced, 8) : null,
      unknown: of("cost_unknown"),
    },
    confusion: Object.fromEntries(
      DECISIONS.map((expected, i) => [
        expected,
        Object.fromEntries(DECISIONS.map((given, j) => [given, table[i]?.[j] ?? 0])),
      ]),
    ),
    recall: Object.fromEntries(mostFirst("expected").map((code) => [code, rate(`found:${code}`, `expected:${code}`)])),
    issues: countsOf("issue"),
    false_alarms: countsOf("false_alarm"),
    by_threshold: curveOf("sent_at").map(([min_score, point]) => ({ min_score, ...point })),
    by_confidence: curveOf("sent_sure").map(([hundredths, point]) => ({ min_confidence: hundredths / 100, ...point })),
  };
}

export interface ConfusionRow {
  /** A decision, or "good" or "bad". */
  expected: string;
  /** The decisions whose rows it sums. */
  of: Decision[];
  /** For each decision that was given. */
  counts: number[];
}

/** The rows that the labels bear out. Labels that say only good or bad give two. */
export function confusionRows({ confusion, only_good_or_bad }: Figures): ConfusionRow[] {
  const groups: [string, Decision[]][] = only_good_or_bad
    ? [
        ["good", ["send"]],
        ["bad", DECISIONS.filter((decision) => decision !== "send")],
      ]
    : DECISIONS.map((decision) => [decision, [decision]]);
  return groups.map(([expected, of]) => ({
    expected,
    of,
    counts: DECISIONS.map((given) => of.reduce((sum, row) => sum + (confusion[row]?.[given] ?? 0), 0)),
  }));
}
