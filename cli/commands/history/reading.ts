import { pipeline } from "node:stream/promises";
import { WEEK_MS } from "../../../shared/basics/time.ts";
import { HistoryQuery, ReportQuery } from "../../../shared/domain/history.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { weekOf } from "../../../shared/evaluation/counts.ts";
import { digestLines, digestOf } from "../../../shared/evaluation/digest.ts";
import type { Mean } from "../../../shared/evaluation/figures.ts";
import { historySheet } from "../../../shared/evaluation/history-sheet.ts";
import { percent, rounded } from "../../../shared/evaluation/statistics.ts";
import { reportOf } from "../../../shared/evaluation/team-report.ts";
import { showTable } from "../../output/lists.ts";
import { printable } from "../../output/printable.ts";
import { withStore } from "../../with-store.ts";

interface Options {
  ticket?: string;
  json?: boolean;
  csv?: boolean;
}

const readSearch = inputReader(HistoryQuery, "invalid_request");
const readReport = inputReader(ReportQuery, "invalid_request");

export function search(words: string[], { ticket, json, csv, ...filter }: Options): Promise<void> {
  const query = readSearch({ ...filter, ticket_id: ticket, q: words.join(" ") || undefined });
  return withStore(async ({ history }) => {
    if (csv) return pipeline(historySheet(query, history), process.stdout, { end: false });
    const page = await history.search(query);
    if (json) return console.log(JSON.stringify(page));
    if (page.items.length === 0) return console.log("No check fits.");
    const rows = page.items.map(({ at, check_id, ticket_id, author, decision, issue_codes, reply }) => [
      at.slice(0, 16),
      check_id,
      ticket_id ?? "",
      author ?? "",
      decision,
      issue_codes.join(" "),
      reply?.slice(0, 60).toWellFormed() ?? "",
    ]);
    console.log(showTable(["time (UTC)", "check", "ticket", "author", "decision", "issues", "reply"], rows));
    if (page.next_cursor) console.log(`For older ones, add --cursor ${page.next_cursor}`);
  });
}

const withBase = ({ value, n }: Mean, show = (mean: number) => String(rounded(mean, 1))): string =>
  value === null ? "–" : `${show(value)} (n=${n})`;

export function report({ ticket, json, ...filter }: Options): Promise<void> {
  const query = readReport({ ...filter, ticket_id: ticket });
  return withStore(async ({ history }) => {
    const answer = await reportOf(query, history);
    if (json) return console.log(JSON.stringify(answer));
    if (answer.rows.length === 0) return console.log("No check fits.");
    const rows = answer.rows.map(({ key, checks, held, held_rate, edit_distance, reopen_rate, csat, small_sample }) => [
      key ?? "(none)",
      checks,
      `${percent(held_rate.value)} (${held})`,
      withBase(edit_distance),
      withBase(reopen_rate, percent),
      withBase(csat),
      small_sample ? "small sample" : "",
    ]);
    console.log(showTable([query.by, "checks", "held", "edit distance", "reopened", "CSAT", "note"], rows));
    if (answer.has_more) console.log("There are more rows. Raise --limit.");
  });
}

export const digest = ({
  week = Date.now() - WEEK_MS,
  language,
  json,
}: {
  week?: number;
  language: string;
  json?: boolean;
}): Promise<void> =>
  withStore(async ({ history }) => {
    const made = await digestOf(weekOf(week), undefined, history);
    console.log(json ? JSON.stringify(made) : digestLines(made, language, printable).join("\n"));
  });
