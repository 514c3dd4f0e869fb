import type { VNode } from "preact";
import type { QualityReport } from "../../../shared/evaluation/quality-report.ts";
import type { Rate } from "../../../shared/evaluation/statistics.ts";
import type { ChecksLink } from "./figures.tsx";
import { Card } from "./parts.tsx";
import { useVisit } from "./visit.ts";

const countOf = ({ value, n }: Rate): number => Math.round((value ?? 0) * n);

/** A few failures come with any model. */
const USUAL_FAILURES = 0.02;

/** What to fix, in the order of its harm: bad replies that got through, failures, false alarms, then the writers' commonest fault. */
export function Advice({ report: { weeks, total }, link }: { report: QualityReport; link: ChecksLink }): VNode {
  const { say, term } = useVisit();
  const [noisiest = "", marked = 0] = Object.entries(total.false_alarms)[0] ?? [];
  const [commonest = "", raised = 0] =
    Object.entries(total.issues).find(([code, count]) => (total.false_alarms[code] ?? 0) * 2 < count) ?? [];
  const points = [
    ["audited_bad", weeks.reduce((sum, week) => sum + countOf(week.audited_bad_rate), 0), ""],
    ["bad_sent", countOf(total.false_allow_rate), ""],
    ["fell_back", (total.fell_back.value ?? 0) > USUAL_FAILURES ? countOf(total.fell_back) : 0, ""],
    ["false_alarm", marked, noisiest],
    ["issue", raised, commonest],
  ] as const;
  const due = points.filter(([, count]) => count > 0);
  return (
    <Card title={say("advice.title")}>
      {due.length === 0 && <p class="quiet">{say("advice.nothing")}</p>}
      <ol class="advice">
        {due.map(([kind, count, code]) => (
          <li key={kind}>
            <a href={link(code ? `${kind}:${code}` : kind)}>
              {say(`checks.of.${kind}`, { code: term(code) })}: {count}
            </a>
            . {say(`advice.${kind}`)}
          </li>
        ))}
      </ol>
    </Card>
  );
}
