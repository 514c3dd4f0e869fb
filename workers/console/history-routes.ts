import type { ApiRoute } from "../../shared/domain/api-route.ts";
import { apiRoute } from "../../shared/domain/api-route.ts";
import { HistoryPage, HistoryQuery, ReportQuery } from "../../shared/domain/history.ts";
import { Report, reportOf } from "../../shared/evaluation/team-report.ts";
import type { Services } from "./services.ts";

export const historyRoutes = ({ history }: Services): ApiRoute[] => [
  apiRoute({
    method: "GET",
    path: "/v1/checks",
    name: "listChecks",
    summary: "Search past checks, newest first",
    access: "operator",
    input: HistoryQuery,
    answer: HistoryPage,
    handle: ({ input }) => history.search(input),
  }),
  apiRoute({
    method: "GET",
    path: "/v1/reports",
    name: "getReport",
    summary: "Count past checks by author, tag, issue, topic, profile, day or week",
    access: "operator",
    input: ReportQuery,
    answer: Report,
    handle: ({ input }) => reportOf(input, history),
  }),
];
