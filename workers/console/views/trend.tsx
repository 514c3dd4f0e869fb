import type { VNode } from "preact";

export interface Point {
  /** Null for a week with nothing to show. */
  value: number | null;
  /** It is drawn hollow. */
  isSmall: boolean;
  title: string;
  link: string;
}

const [WIDTH, HEIGHT, EDGE] = [120, 30, 4];

/** A figure week by week, from 0 to `top`. Each week leads to its checks. */
export function Trend({ points, top, label }: { points: Point[]; top: number; label: string }): VNode | null {
  const step = (WIDTH - 2 * EDGE) / Math.max(1, points.length - 1);
  const drawn = points.flatMap(({ value, ...point }, i) =>
    value === null
      ? []
      : [
          {
            ...point,
            x: Math.round(EDGE + i * step),
            y: Math.round(HEIGHT - EDGE - (value / (top || 1)) * (HEIGHT - 2 * EDGE)),
          },
        ],
  );
  return drawn.length === 0 ? null : (
    <svg class="chart trend" width={WIDTH} height={HEIGHT} aria-label={label}>
      <line x1={0} x2={WIDTH} y1={HEIGHT - EDGE} y2={HEIGHT - EDGE} />
      <polyline points={drawn.map(({ x, y }) => `${x},${y}`).join(" ")} />
      {drawn.map(({ x, y, isSmall, title, link }) => (
        <a key={link} href={link} tabindex={-1}>
          <title>{title}</title>
          <circle cx={x} cy={y} r={3} class={isSmall ? "small" : undefined} />
        </a>
      ))}
    </svg>
  );
}
