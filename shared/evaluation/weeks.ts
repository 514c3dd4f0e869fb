import { z } from "zod";
import { WEEK_MS } from "../basics/time.ts";
import type { Counts, WeekCounts } from "../domain/ports/quality.ts";
import { addCounts, weekOf } from "./counts.ts";
import { Figures, figuresOf, Mean, readerOf } from "./figures.ts";
import { Rate, rounded } from "./statistics.ts";

export const Week = Figures.extend({
  week: z.string().describe("Its Monday, in UTC."),
  auto_send_rate: Rate,
  audited_bad_rate: Rate.describe("Of the randomly audited auto-sent replies, the bad ones."),
  score_drift: Mean.describe("The mean score, less the week before's."),
  score_over_qa: Mean.describe("The gate's score, less the person's."),
  edit_share: Mean,
  edit_distance: Mean,
  auto_reopen_rate: Rate,
  auto_csat: Mean,
});
export type Week = z.infer<typeof Week>;

/** Where each figure's cases come from. People choose what they review and give feedback on, so those figures are biased. */
export const WEEKLY_SOURCES = {
  audited_bad_rate: "random_audit",
  agreement: "review_queue",
  false_allow_rate: "review_queue",
  false_block_rate: "review_queue",
  score_over_qa: "review_queue",
  edit_share: "review_queue",
  auto_reopen_rate: "feedback",
  auto_csat: "feedback",
  auto_send_rate: "all_checks",
  review_rate: "all_checks",
  fell_back: "all_checks",
  mean_score: "all_checks",
  score_drift: "all_checks",
} as const satisfies Partial<Record<keyof Week, string>>;
export type WeeklyFigure = keyof typeof WEEKLY_SOURCES;

export const sumOf = (week: WeekCounts | undefined, profile: string | undefined): Counts =>
  [...(week ?? [])]
    .filter(([name]) => name === (profile ?? name))
    .reduce((total, [, counts]) => addCounts(total, counts), {});

export const latestWeeks = (count: number): string[] =>
  Array.from({ length: count }, (_, back) => weekOf(Date.now() - back * WEEK_MS));

export function weekFigures(week: string, counts: Counts, before: Counts): Week {
  const { rate, mean } = readerOf(counts);
  const figures = figuresOf(counts);
  const [now, then] = [figures.mean_score, readerOf(before).mean("score_sum", "cases")];
  return {
    week,
    ...figures,
    auto_send_rate: rate("auto_sent", "cases"),
    audited_bad_rate: rate("audited_bad", "audited"),
    score_drift: {
      value: now.value === null || then.value === null ? null : rounded(now.value - then.value),
      n: now.n,
    },
    score_over_qa: mean("qa_score_gap_sum", "qa_scores"),
    edit_share: mean("edit_share_sum", "edits"),
    edit_distance: mean("edit_distance_sum", "edits"),
    auto_reopen_rate: rate("auto_reopened", "auto_reopen_known"),
    auto_csat: mean("auto_csat_sum", "auto_csats"),
  };
}
