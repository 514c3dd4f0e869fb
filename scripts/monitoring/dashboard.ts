import {
  type Dashboard,
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  RowBuilder,
  VariableRefresh,
} from "@grafana/grafana-foundation-sdk/dashboard";
import { DATASOURCE, type Drawn } from "./panels.ts";

/** Each section's title, with its lines of panels. The panels of a line share the width. */
export type Sections = Record<string, Drawn[][]>;

const COLUMNS = 24;

export function dashboard(name: string, from: string, sections: Sections): Dashboard {
  const builder = new DashboardBuilder(`Draftgate ${name}`)
    .uid(`draftgate-${name}`)
    .tags(["draftgate"])
    .time({ from, to: "now" })
    .refresh("30s")
    .tooltip(DashboardCursorSync.Crosshair)
    .link(
      new DashboardLinkBuilder("Draftgate").type(DashboardLinkType.Dashboards).tags(["draftgate"]).includeVars(true),
    )
    .withVariable(new DatasourceVariableBuilder("datasource").label("Prometheus").type("prometheus"))
    .withVariable(
      new QueryVariableBuilder("namespace")
        .label("Fleet")
        .datasource(DATASOURCE)
        .query("label_values(draftgate_redis_up, namespace)")
        .refresh(VariableRefresh.OnTimeRangeChanged),
    );
  let id = 0;
  for (const [title, lines] of Object.entries(sections)) {
    builder.withRow(new RowBuilder(title).id(++id));
    for (const line of lines) for (const panel of line) builder.withPanel(panel.id(++id).span(COLUMNS / line.length));
  }
  return builder.build();
}
