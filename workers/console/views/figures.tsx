import type { ComponentChildren, VNode } from "preact";
import { DECISIONS } from "../../../shared/domain/verdict.ts";
import type { Figures, Mean } from "../../../shared/evaluation/figures.ts";
import { percent, type Rate, rounded } from "../../../shared/evaluation/statistics.ts";
import type { WeeklyFigure } from "../../../shared/evaluation/weeks.ts";
import { Card } from "./parts.tsx";
import { useVisit } from "./visit.ts";

export type FigureName = WeeklyFigure | "bad_among_sent" | "good_sent_rate";

export const FigureTitle = ({ name }: { name: FigureName }): VNode => <>{useVisit().say(`figure.${name}`)}</>;

/** A rate with its bounds, or a mean, and always its n. */
export function Figure({ of, isShare }: { of: Rate | Mean; isShare?: boolean }): VNode {
  const isRate = "high" in of;
  return (
    <>
      <strong>{isRate || isShare || of.value === null ? percent(of.value) : rounded(of.value, 1)}</strong>
      <small>
        {isRate && of.n > 0 && `${percent(of.low)}–${percent(of.high)}, `}n={of.n}
      </small>
    </>
  );
}

export const Tiles = <Name extends FigureName>({
  names,
  of,
}: {
  names: Name[];
  of: Record<Name, Rate | Mean>;
}): VNode => (
  <div class="tiles">
    {names.map((name) => (
      <div key={name} class="card tile">
        <FigureTitle name={name} />
        <Figure of={of[name]} />
      </div>
    ))}
  </div>
);

export const Numbers = ({ heads, children }: { heads: ComponentChildren[]; children: ComponentChildren }): VNode => (
  <div class="wide">
    <table class="numbers">
      <thead>
        <tr>
          {heads.map((head, i) => (
            <th key={i} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);

export const NumbersRow = ({ title, cells }: { title: ComponentChildren; cells: ComponentChildren[] }): VNode => (
  <tr>
    <th scope="row">{title}</th>
    {cells.map((cell, i) => (
      <td key={i}>{cell}</td>
    ))}
  </tr>
);

export function Confusion({ confusion, kappa }: Figures): VNode {
  const { say, term } = useVisit();
  return (
    <Card title={say("figures.expected_against_given")} aside={`kappa ${kappa === null ? "–" : rounded(kappa, 2)}`}>
      <Numbers heads={[say("figures.expected_given"), ...DECISIONS.map(term)]}>
        {DECISIONS.map((expected) => (
          <NumbersRow
            key={expected}
            title={term(expected)}
            cells={DECISIONS.map((given) => {
              const count = confusion[expected]?.[given] ?? 0;
              return (
                <span
                  key={given}
                  class={count === 0 ? "quiet" : given === expected ? "hit" : given === "send" ? "miss" : undefined}
                >
                  {count}
                </span>
              );
            })}
          />
        ))}
      </Numbers>
    </Card>
  );
}

export function Codes({ recall, false_alarms }: Pick<Figures, "recall" | "false_alarms">): VNode | null {
  const { say, term } = useVisit();
  const codes = [...new Set([...Object.keys(false_alarms), ...Object.keys(recall)])];
  return codes.length === 0 ? null : (
    <Card title={say("check.issues")}>
      <Numbers heads={["", say("figures.false_alarms"), say("figures.found_when_expected")]}>
        {codes.map((code) => (
          <NumbersRow
            key={code}
            title={
              <>
                {term(code)} <small>{code}</small>
              </>
            }
            cells={[false_alarms[code] ?? 0, recall[code] ? <Figure key={code} of={recall[code]} /> : "–"]}
          />
        ))}
      </Numbers>
    </Card>
  );
}
