import type { VNode } from "preact";
import type { HistoryFilter } from "../../../shared/domain/history.ts";
import { weekFrom } from "../../../shared/evaluation/digest.ts";
import type { Mean } from "../../../shared/evaluation/figures.ts";
import { percent, rounded } from "../../../shared/evaluation/statistics.ts";
import { type ReportRow, SMALL_SAMPLE, type TeamRow } from "../../../shared/evaluation/team-report.ts";
import { Figure, Linked, Numbers, NumbersRow } from "./figures.tsx";
import { historyLink } from "./history.tsx";
import { Layout } from "./layout.tsx";
import { Card, legible } from "./parts.tsx";
import { PeriodFields } from "./period.tsx";
import type { Point } from "./trend.tsx";
import { Trend } from "./trend.tsx";
import { linkTo, useVisit } from "./visit.ts";

const GROUPINGS = ["author", "tag", "topic", "code"] as const;

interface TeamProps {
  by: (typeof GROUPINGS)[number];
  filter: HistoryFilter;
  /** The weeks that are shown, oldest first. */
  mondays: string[];
  profiles: string[];
  /** All checks, week by week. */
  everyone: ReportRow[];
  rows: TeamRow[];
  has_more: boolean;
}

const COLUMNS = ["checks", "held_rate", "edit_distance", "reopen_rate", "csat"] as const;
type Column = (typeof COLUMNS)[number];

/** What a figure's link adds to its row's filter. */
const BEHIND: Partial<Record<Column, HistoryFilter>> = { held_rate: { held: true }, reopen_rate: { reopened: true } };

const figureOf = (row: ReportRow, column: Column): Mean =>
  column === "checks" ? { value: row.checks, n: row.checks } : row[column];

const shown = (column: Column, value: number | null): string =>
  column.endsWith("rate") || value === null ? percent(value) : String(rounded(value, 1));

function LinkedFigure({
  row,
  column,
  filter,
}: {
  row: ReportRow;
  column: Column;
  filter: HistoryFilter | undefined;
}): VNode {
  const figure = figureOf(row, column);
  return (
    <Linked to={filter && figure.n > 0 ? historyLink({ ...filter, ...BEHIND[column] }) : undefined}>
      {column === "checks" ? <strong>{row.checks}</strong> : <Figure of={figure} />}
    </Linked>
  );
}

function Groups({ by, filter, mondays, rows, has_more }: TeamProps): VNode {
  const { say, term } = useVisit();
  const isNamed = by === "topic" || by === "code";
  /** One column has one scale, so that its rows can be compared. */
  const tops = COLUMNS.map((column) =>
    Math.max(0, ...rows.flatMap(({ weeks }) => [...weeks.values()].map((week) => figureOf(week, column).value ?? 0))),
  );
  const pointsOf = ({ weeks }: TeamRow, column: Column, own: HistoryFilter): Point[] =>
    mondays.map((monday) => {
      const week = weeks.get(monday);
      const { value, n } = week ? figureOf(week, column) : { value: null, n: 0 };
      const link = historyLink({ ...own, ...weekFrom(monday), ...BEHIND[column] });
      return {
        value,
        isSmall: column !== "checks" && n < SMALL_SAMPLE,
        title: `${monday}: ${shown(column, value)}, n=${n}`,
        link,
      };
    });
  return (
    <Card title={say(`team.by.${by}`)} aside={say("quality.bounds")}>
      <Numbers heads={["", ...COLUMNS.map((column) => say(`team.${column}`))]}>
        {rows.map((row) => {
          const own = row.key === null ? undefined : { ...filter, [by]: row.key };
          return (
            <NumbersRow
              key={row.key}
              title={
                <>
                  {row.key === null ? say("team.no_author") : isNamed ? term(row.key) : legible(row.key)}
                  {row.small_sample && <small>{say("team.small_sample")}</small>}
                </>
              }
              cells={COLUMNS.map((column, i) => (
                <>
                  <LinkedFigure row={row} column={column} filter={own} />
                  {own && (
                    <Trend points={pointsOf(row, column, own)} top={tops[i] as number} label={say("quality.by_week")} />
                  )}
                </>
              ))}
            />
          );
        })}
      </Numbers>
      <p class="quiet">
        {say("team.hint", { least: SMALL_SAMPLE })} {has_more && say("team.has_more", { count: rows.length })}
      </p>
    </Card>
  );
}

function Everyone({ filter, everyone }: TeamProps): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("team.everyone")} aside={say("quality.bounds")}>
      <Numbers heads={["", ...COLUMNS.map((column) => say(`team.${column}`))]}>
        {everyone.toReversed().map((row) => (
          <NumbersRow
            key={row.key}
            title={row.key}
            cells={COLUMNS.map((column) => (
              <LinkedFigure
                key={column}
                row={row}
                column={column}
                filter={{ ...filter, ...weekFrom(row.key as string) }}
              />
            ))}
          />
        ))}
      </Numbers>
    </Card>
  );
}

export function TeamView(props: TeamProps): VNode {
  const { say } = useVisit();
  const { by, filter, mondays, profiles, rows, everyone } = props;
  return (
    <Layout title={say("team.title")} current="team">
      <header class="head">
        <h1>{say("team.title")}</h1>
        <p class="facts">
          {GROUPINGS.map((each) => (
            <a
              key={each}
              href={linkTo("/team", { profile: filter.profile }, { by: each, weeks: mondays.length })}
              aria-current={each === by}
            >
              {say(`team.by.${each}`)}
            </a>
          ))}
        </p>
        <form action="/review/team" class="filters">
          <input type="hidden" name="by" value={by} />
          <PeriodFields
            profiles={profiles}
            profile={filter.profile}
            weeks={mondays.length}
            choices={[1, 4, 8, 13, 52]}
          />
        </form>
      </header>
      {rows.length > 0 ? (
        <Groups {...props} />
      ) : (
        <p class="empty">{say(by === "tag" ? "team.no_tags" : "history.none")}</p>
      )}
      {everyone.length > 0 && <Everyone {...props} />}
    </Layout>
  );
}
