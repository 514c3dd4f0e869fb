import { Readable } from "node:stream";
import { z } from "zod";
import { dayOf } from "../../../shared/basics/time.ts";
import { Grouping, HistoryFilter, HistoryQuery } from "../../../shared/domain/history.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { historySheet } from "../../../shared/evaluation/history-sheet.ts";
import { reportOf, teamRows } from "../../../shared/evaluation/team-report.ts";
import { latestWeeks } from "../../../shared/evaluation/weeks.ts";
import type { Services } from "../services.ts";
import { HistoryView, NoHistory } from "../views/history.tsx";
import { TeamView } from "../views/team.tsx";
import { type PageAnswer, refusalToShow, type Site } from "./site.ts";

const readQuery = inputReader(HistoryQuery, "invalid_request");
const readFilter = inputReader(HistoryFilter, "invalid_request");
const readTeamQuery = inputReader(
  z.object({
    by: Grouping.extract(["author", "tag", "topic", "code"]).default("author"),
    weeks: z.int().min(1).max(53).default(8),
    profile: z.string().max(200).optional(),
  }),
  "invalid_request",
);

/** A history that is missing or down is said to be so inside the usual page, from where the lead can go on. */
const orWhyNot = (page: "history" | "team", answer: Promise<PageAnswer>): Promise<PageAnswer> =>
  answer.catch((error) => {
    const refusal = refusalToShow(error);
    return { status: refusal.status, page: <NoHistory page={page} refusal={refusal} /> };
  });

export function addHistoryPages(site: Site, { history, config }: Services): void {
  const profiles = config.profileNames;

  site.for("lead", "GET", "/history", ({ form: { undone: _, ...form } }) => {
    const { limit, cursor, ...filter } = readQuery(form);
    const found = history.search({ ...filter, limit, cursor });
    return orWhyNot(
      "history",
      found.then((page) => ({ page: <HistoryView filter={filter} profiles={profiles} {...page} /> })),
    );
  });

  site.for("lead", "GET", "/history.csv", async ({ form }) => {
    const filter = readFilter(form);
    // A refusal must come before the download starts.
    await history.search({ ...filter, limit: 1 });
    const name = `draftgate-history-${dayOf(Date.now())}.csv`;
    return { download: Readable.from(historySheet(filter, history)), name, type: "text/csv; charset=utf-8" };
  });

  site.for("lead", "GET", "/team", ({ form }) => {
    const { by, weeks, profile } = readTeamQuery(form);
    const mondays = latestWeeks(weeks).reverse();
    const filter = { since: mondays[0], profile };
    const found = Promise.all([
      teamRows(by, filter, history),
      reportOf({ ...filter, by: "week", limit: weeks }, history),
    ]);
    return orWhyNot(
      "team",
      found.then(([team, { rows }]) => ({
        page: <TeamView by={by} filter={filter} mondays={mondays} profiles={profiles} everyone={rows} {...team} />,
      })),
    );
  });
}
