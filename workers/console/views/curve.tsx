import type { VNode } from "preact";
import type { Figures } from "../../../shared/evaluation/figures.ts";
import { percent, USUAL_CONFIDENCE } from "../../../shared/evaluation/statistics.ts";
import { Card } from "./parts.tsx";
import { useVisit } from "./visit.ts";

const PLOT = { left: 50, top: 24, width: 560, height: 220 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const SCALES = [0.01, 0.02, 0.04, 0.08, 0.2, 0.4, 1];
const LABEL_GAP = 44;

interface CurveProps extends Pick<Figures, "by_confidence"> {
  /** At which the upper bounds were worked out. */
  confidence?: number;
}

/** For each threshold of confidence, the share of drafts that it would send against the share of those that are bad. */
export function Curve({ by_confidence: points, confidence = USUAL_CONFIDENCE }: CurveProps): VNode | null {
  const { say } = useVisit();
  const last = points.at(-1);
  if (!last) return null;
  const highest = Math.max(last.bad_among_sent.high, ...points.map(({ bad_among_sent }) => bad_among_sent.value ?? 0));
  const scale = SCALES.find((each) => each >= highest) ?? 1;
  const x = (share: number): number => Math.round(PLOT.left + share * PLOT.width);
  const y = (share: number | null): number =>
    Math.round(PLOT.top + (1 - Math.min(1, (share ?? 0) / scale)) * PLOT.height);
  let labelledAt = Number.NEGATIVE_INFINITY;
  const title = say("curve.title");
  return (
    <Card title={title}>
      <svg class="chart" viewBox="0 0 640 290" role="img" aria-label={title}>
        <text x={0} y={10}>
          {say("curve.bad_among_sent", { confidence: percent(confidence) })}
        </text>
        {TICKS.map((tick) => (
          <g key={tick}>
            <line x1={x(0)} x2={x(1)} y1={y(tick * scale)} y2={y(tick * scale)} />
            <text x={x(0) - 8} y={y(tick * scale) + 4} text-anchor="end">
              {percent(tick * scale)}
            </text>
            <text x={x(tick)} y={y(0) + 18} text-anchor="middle">
              {percent(tick)}
            </text>
          </g>
        ))}
        <text x={x(0.5)} y={y(0) + 38} text-anchor="middle">
          {say("curve.share_of_drafts")}
        </text>
        <polyline
          points={points.map((point) => `${x(point.auto_send_share)},${y(point.bad_among_sent.value)}`).join(" ")}
        />
        {points.map(({ min_confidence, auto_send_share, bad_among_sent: { value, high, n } }) => {
          const at = x(auto_send_share);
          const hasRoom = at - labelledAt >= LABEL_GAP;
          if (hasRoom) labelledAt = at;
          return (
            <g key={min_confidence}>
              <title>{`≥ ${min_confidence}: ${percent(auto_send_share)}; ${percent(value)} ≤ ${percent(high)}, n=${n}`}</title>
              <line class="bound" x1={at} x2={at} y1={y(value)} y2={y(high)} />
              <circle cx={at} cy={y(value)} r={3.5} />
              {hasRoom && <text x={at - 5} y={y(value) - 8} text-anchor="end">{`≥${min_confidence}`}</text>}
            </g>
          );
        })}
      </svg>
    </Card>
  );
}
