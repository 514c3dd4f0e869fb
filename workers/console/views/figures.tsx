import type { ComponentChildren, VNode } from "preact";
import { DECISIONS } from "../../../shared/domain/verdict.ts";
import type { Figures, Mean } from "../../../shared/evaluation/figures.ts";
import { confusionRows } from "../../../shared/evaluation/figures.ts";
import { percent, type Rate, rounded } from "../../../shared/evaluation/statistics.ts";
import type { WeeklyFigure } from "../../../shared/evaluation/weeks.ts";
import type { Parent } from "./parts.tsx";
import { Card } from "./parts.tsx";
import { useVisit } from "./visit.ts";

export type FigureName = WeeklyFigure | "bad_among_sent" | "good_sent_rate";

export const FigureTitle = ({ name }: { name: FigureName }): VNode => <>{useVisit().say(`figure.${name}`)}</>;

/** A rate with its interval, or a mean, and always its n. Whatever shows a rate also says `quality.bounds`. */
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
  <>
    <div class="tiles">
      {names.map((name) => (
        <div key={name} class="card tile">
          <FigureTitle name={name} />
          <Figure of={of[name]} />
        </div>
      ))}
    </div>
    <p class="quiet">{useVisit().say("quality.bounds")}</p>
  </>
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

/** Makes the link to the checks that add to some counts. An eval's report has none. */
export type ChecksLink = (counts: string) => string;

export const Linked = ({ to, children }: Parent & { to: string | undefined }): VNode =>
  to ? <a href={to}>{children}</a> : <span>{children}</span>;

export function Confusion({ link, ...figures }: Figures & { link?: ChecksLink }): VNode {
  const { say, term } = useVisit();
  const { kappa } = figures;
  return (
    <Card
      title={say("figures.expected_against_given")}
      aside={kappa === null ? undefined : `kappa ${rounded(kappa, 2)}`}
    >
      <Numbers heads={[say("figures.expected_given"), ...DECISIONS.map(term)]}>
        {confusionRows(figures).map(({ expected, of, counts }) => (
          <NumbersRow
            key={expected}
            title={term(expected)}
            cells={DECISIONS.map((given, i) => (
              <Linked
                key={given}
                to={counts[i] ? link?.(of.map((row) => `confusion:${row}:${given}`).join()) : undefined}
              >
                <span class={!counts[i] ? "quiet" : of.includes(given) ? "hit" : given === "send" ? "miss" : undefined}>
                  {counts[i]}
                </span>
              </Linked>
            ))}
          />
        ))}
      </Numbers>
    </Card>
  );
}

/** Each issue code, the most frequent first: how often it was raised, marked as a false alarm, and found when expected. A brief table has only the first. */
export function Codes({
  cases,
  issues,
  recall,
  false_alarms,
  link,
  isBrief,
}: Figures & { link?: ChecksLink; isBrief?: boolean }): VNode | null {
  const { say, term } = useVisit();
  const codes = [...new Set([issues, false_alarms, recall].flatMap(Object.keys))];
  const share = (name: string, count = 0, of = 0): VNode | string =>
    count === 0 ? (
      "–"
    ) : (
      <Linked to={link?.(name)}>
        <strong>{count}</strong>
        {of >= count && <small>{say("figures.share_of", { share: percent(count / of), of })}</small>}
      </Linked>
    );
  return codes.length === 0 ? null : (
    <Card
      title={say("figures.most_frequent")}
      aside={!isBrief && Object.keys(recall).length > 0 && say("quality.bounds")}
    >
      <Numbers
        heads={["", say("figures.raised"), say("figures.false_alarms"), say("figures.found_when_expected")].slice(
          0,
          isBrief ? 2 : undefined,
        )}
      >
        {codes.map((code) => (
          <NumbersRow
            key={code}
            title={
              <>
                {term(code)} <small>{code}</small>
              </>
            }
            cells={[
              share(`issue:${code}`, issues[code], cases),
              share(`false_alarm:${code}`, false_alarms[code], issues[code]),
              recall[code] ? (
                <Linked key={code} to={link?.(`expected:${code}`)}>
                  <Figure of={recall[code]} />
                </Linked>
              ) : (
                "–"
              ),
            ].slice(0, isBrief ? 1 : undefined)}
          />
        ))}
      </Numbers>
    </Card>
  );
}
