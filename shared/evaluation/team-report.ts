import { z } from "zod";
import type { Grouping, HistoryFilter, ReportQuery } from "../domain/history.ts";
import type { Group, HistoryReader } from "../domain/ports/history.ts";
import { Mean, readerOf } from "./figures.ts";
import { Rate } from "./statistics.ts";

/** With fewer checks than this, a group's share held could be off by 15 points and more. */
export const SMALL_SAMPLE = 30;

export const ReportRow = z.object({
  key: z.string().nullable().describe("Null for the checks with no author. A week is named by its Monday, in UTC."),
  checks: z.int(),
  held: z.int().describe("The checks whose decision was not send."),
  held_rate: Rate,
  auto_sent: z.int(),
  mean_score: Mean,
  edit_distance: Mean.describe("Between the draft and the final text, where that is known."),
  edit_share: Mean,
  reopen_rate: Rate.describe("Of the checks whose feedback said whether the ticket came back."),
  csat: Mean,
  small_sample: z.boolean().describe(`Fewer than ${SMALL_SAMPLE} checks. Do not rank such a row.`),
});
export type ReportRow = z.infer<typeof ReportRow>;

export const Report = z.object({
  rows: z.array(ReportRow),
  has_more: z.boolean().describe("Rows past limit were left out."),
});
export type Report = z.infer<typeof Report>;

export function reportRowOf({ key, counts }: Group): ReportRow {
  const { of, rate, mean } = readerOf(counts);
  return {
    key,
    checks: of("checks"),
    held: of("held"),
    held_rate: rate("held", "checks"),
    auto_sent: of("auto_sent"),
    mean_score: mean("score_sum", "checks"),
    edit_distance: mean("edit_distance_sum", "edits"),
    edit_share: mean("edit_share_sum", "edits"),
    reopen_rate: rate("reopened", "reopen_known"),
    csat: mean("csat_sum", "csats"),
    small_sample: of("checks") < SMALL_SAMPLE,
  };
}

export async function reportOf({ by, limit, ...filter }: ReportQuery, history: HistoryReader): Promise<Report> {
  const groups = await history.groups(by, filter, limit + 1);
  const kept = by === "day" || by === "week" ? groups.slice(-limit) : groups.slice(0, limit);
  return { rows: kept.map(reportRowOf), has_more: groups.length > limit };
}

/** A group's figures, and the same for each week in which it had checks. */
export interface TeamRow extends ReportRow {
  weeks: Map<string, ReportRow>;
}

const TEAM_ROWS = 100;

/**
 * The largest groups. Those with enough checks come first, by their share held, or for issues by their volume. Small
 * samples follow in the order of their names.
 */
export async function teamRows(
  by: Grouping,
  filter: HistoryFilter,
  history: HistoryReader,
): Promise<{ rows: TeamRow[]; has_more: boolean }> {
  const { rows, has_more } = await reportOf({ ...filter, by, limit: TEAM_ROWS }, history);
  const weeks = await history.weeks(
    by,
    rows.flatMap(({ key }) => key ?? []),
    filter,
  );
  const rank = ({ key, small_sample, checks, held }: ReportRow): number =>
    key === null ? -2 : small_sample ? -1 : by === "code" ? checks : held / checks;
  const weeksOf = (key: string | null): TeamRow["weeks"] =>
    new Map(weeks.filter((each) => each.key === key).map((each) => [each.week as string, reportRowOf(each)]));
  return {
    rows: rows
      .sort((a, b) => rank(b) - rank(a) || (a.key ?? "").localeCompare(b.key ?? ""))
      .map((row) => ({ ...row, weeks: weeksOf(row.key) })),
    has_more,
  };
}
