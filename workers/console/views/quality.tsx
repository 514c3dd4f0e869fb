import type { VNode } from "preact";
import { statementOf } from "../../../shared/evaluation/certification.ts";
import type { QualityQuery, QualityReport } from "../../../shared/evaluation/quality-report.ts";
import { dollars } from "../../../shared/evaluation/statistics.ts";
import { WEEKLY_SOURCES, type Week, type WeeklyFigure } from "../../../shared/evaluation/weeks.ts";
import { Curve } from "./curve.tsx";
import { Codes, Confusion, Figure, FigureTitle, Numbers, NumbersRow } from "./figures.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, When } from "./parts.tsx";
import { useVisit } from "./visit.ts";

const SOURCES = [...new Set(Object.values(WEEKLY_SOURCES))];

const BADGES = { valid: "send", revoked: "block", expired: "review", changed: "review" };

function Certificates({ certificates }: QualityReport): VNode {
  const { say, language } = useVisit();
  return (
    <Card title={say("quality.certificates")}>
      {certificates.length === 0 && <p class="quiet">{say("quality.no_certificate")}</p>}
      {certificates.map((certificate) => {
        const { profile, status, revocation, expires_at } = certificate;
        return (
          <p key={profile}>
            <strong>{profile}</strong> <Badge kind={BADGES[status]}>{say(`quality.certificate.${status}`)}</Badge>{" "}
            {statementOf(certificate, language)}{" "}
            {revocation
              ? say("quality.audit_result", { bad: revocation.bad, audited: revocation.audited })
              : say("quality.expiry")}
            : <When time={revocation?.at ?? expires_at} />
          </p>
        );
      })}
    </Card>
  );
}

function Weeks({ weeks }: { weeks: Week[] }): VNode {
  const { say } = useVisit();
  const figures = Object.keys(WEEKLY_SOURCES) as WeeklyFigure[];
  return (
    <Card title={say("quality.by_week")} aside={say("quality.bounds")}>
      <Numbers heads={["", ...weeks.map(({ week }) => week)]}>
        {SOURCES.map((source) => (
          <>
            <tr class="group">
              <th colspan={weeks.length + 1}>{say(`quality.source.${source}`)}</th>
            </tr>
            {figures
              .filter((name) => WEEKLY_SOURCES[name] === source)
              .map((name) => (
                <NumbersRow
                  key={name}
                  title={<FigureTitle name={name} />}
                  cells={weeks.map((week) => (
                    <Figure key={week.week} of={week[name]} isShare={name === "edit_share"} />
                  ))}
                />
              ))}
          </>
        ))}
        <NumbersRow
          title={say("quality.cost")}
          cells={weeks.map(({ cost_usd: { total, unknown }, cases }) => (
            <>
              <strong>{dollars(total)}</strong>
              <small>n={cases - unknown}</small>
            </>
          ))}
        />
      </Numbers>
    </Card>
  );
}

interface QualityProps {
  query: QualityQuery;
  profiles: string[];
  report: QualityReport;
}

export function QualityPage({ query, profiles, report }: QualityProps): VNode {
  const { say } = useVisit();
  const title = say("layout.quality");
  const { weeks, total } = report;
  return (
    <Layout title={title} current="quality">
      <header class="head">
        <h1>{title}</h1>
        <form action="/review/quality" class="filters">
          <select name="profile" aria-label={say("quality.profile")}>
            <option value="">{say("quality.all_profiles")}</option>
            {profiles.map((name) => (
              <option key={name} selected={name === query.profile}>
                {name}
              </option>
            ))}
          </select>
          <select name="weeks" aria-label={say("quality.weeks")}>
            {[1, 6, 13, 52].map((count) => (
              <option key={count} value={count} selected={count === query.weeks}>
                {say("quality.weeks_count", { count })}
              </option>
            ))}
          </select>
          <button type="submit">{say("quality.show")}</button>
        </form>
      </header>
      <Certificates {...report} />
      <Weeks weeks={weeks.slice(0, Math.max(1, weeks.findLastIndex(({ cases }) => cases > 0) + 1))} />
      <h2>{say("quality.source.review_queue")}</h2>
      <Codes {...total} />
      <Confusion {...total} />
      <Curve {...total} />
    </Layout>
  );
}
