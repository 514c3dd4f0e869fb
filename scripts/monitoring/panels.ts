import { PanelBuilder as Bars } from "@grafana/grafana-foundation-sdk/bargauge";
import {
  BigValueColorMode,
  BigValueGraphMode,
  BigValueTextMode,
  LegendDisplayMode,
  LegendPlacement,
  ReduceDataOptionsBuilder,
  TooltipDisplayMode,
  VizLegendOptionsBuilder,
  VizOrientation,
  VizTooltipOptionsBuilder,
} from "@grafana/grafana-foundation-sdk/common";
import { ThresholdsConfigBuilder, ThresholdsMode } from "@grafana/grafana-foundation-sdk/dashboard";
import { DataqueryBuilder } from "@grafana/grafana-foundation-sdk/prometheus";
import { PanelBuilder as Stat } from "@grafana/grafana-foundation-sdk/stat";
import { PanelBuilder as Graph } from "@grafana/grafana-foundation-sdk/timeseries";

export interface Panel {
  title: string;
  about: string;
  /** One of Grafana's units. */
  unit?: string;
  /** Each legend with its query. */
  queries: Record<string, string>;
}

export type Drawn = Graph | Stat | Bars;

export const DATASOURCE = { type: "prometheus", uid: "$datasource" };

function describe(builder: Drawn, { title, about, unit = "short", queries }: Panel, when: "range" | "instant"): Drawn {
  const targets = Object.entries(queries).map(([legend, expr], i) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode(65 + i))
      .expr(expr)
      .legendFormat(legend)
      [when](),
  );
  return builder.title(title).description(about).unit(unit).datasource(DATASOURCE).targets(targets);
}

const latest = (): ReduceDataOptionsBuilder => new ReduceDataOptionsBuilder().calcs(["lastNotNull"]);

/** A colour, and another from a value on. */
export type Colours = [colour: string, from?: [value: number, colour: string]];

const thresholds = ([colour, from]: Colours): ThresholdsConfigBuilder =>
  new ThresholdsConfigBuilder()
    .mode(ThresholdsMode.Absolute)
    .steps([{ value: null, color: colour }, ...(from ? [{ value: from[0], color: from[1] }] : [])]);

/** Lines over time. */
export const graph = (panel: Panel): Drawn =>
  describe(
    new Graph()
      .height(8)
      .axisSoftMin(0)
      .fillOpacity(10)
      .legend(
        new VizLegendOptionsBuilder()
          .showLegend(true)
          .displayMode(LegendDisplayMode.List)
          .placement(LegendPlacement.Bottom),
      )
      .tooltip(new VizTooltipOptionsBuilder().mode(TooltipDisplayMode.Multi)),
    panel,
    "range",
  );

/** Present values, as large numbers. */
export const stat = (panel: Panel, colours: Colours = ["text"]): Drawn =>
  describe(
    new Stat()
      .height(4)
      .reduceOptions(latest())
      .graphMode(BigValueGraphMode.None)
      .colorMode(BigValueColorMode.Value)
      .textMode(BigValueTextMode.ValueAndName)
      .thresholds(thresholds(colours)),
    panel,
    "instant",
  );

/** Present values, as a bar each. */
export const bars = (panel: Panel): Drawn =>
  describe(
    new Bars()
      .height(8)
      .min(0)
      .reduceOptions(latest())
      .orientation(VizOrientation.Horizontal)
      .thresholds(thresholds(["blue"])),
    panel,
    "instant",
  );
