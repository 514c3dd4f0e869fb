import type { VNode } from "preact";
import { WEEK_MS } from "../../../shared/basics/time.ts";
import { statementOf } from "../../../shared/evaluation/certification.ts";
import type { QualityQuery, QualityReport } from "../../../shared/evaluation/quality-report.ts";
import { dollars } from "../../../shared/evaluation/statistics.ts";
import { WEEKLY_SOURCES, type Week, type WeeklyFigure } from "../../../shared/evaluation/weeks.ts";
import { Advice } from "./advice.tsx";
import type { ListedCheck } from "./checks.tsx";
import { CheckList } from "./checks.tsx";
import { Curve } from "./curve.tsx";
import type { ChecksLink } from "./figures.tsx";
import { Codes, Confusion, Figure, FigureTitle, Linked, Numbers, NumbersRow } from "./figures.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, When } from "./parts.tsx";
import { PeriodFields } from "./period.tsx";
import { linkTo, useVisit } from "./visit.ts";

const SOURCES = [...new Set(Object.values(WEEKLY_SOURCES))];

const BADGES = { valid: "send", revoked: "block", expired: "review", changed: "review" };

/** The counts that the checks behind each figure add to. For a rate of faults, those are the faulty ones. */
const COUNTED: Record<WeeklyFigure, string> = {
  audited_bad_rate: "audited_bad",
  agreement: "disagreed",
  false_allow_rate: "bad_sent",
  false_block_rate: "good_blocked",
  score_over_qa: "qa_scores",
  edit_share: "edits",
  auto_reopen_rate: "auto_reopened",
  auto_csat: "auto_csats",
  auto_send_rate: "auto_sent",
  review_rate: "decision:review,decision:escalate",
  fell_back: "fell_back",
  mean_score: "cases",
  score_drift: "cases",
};

/** For the weeks from one Monday to the end of another's. */
const linkFor =
  (profile: string | undefined, first = "", last = first): ChecksLink =>
  (count) =>
    linkTo("/checks", { profile }, { count, from: Date.parse(first), to: Date.parse(last) + WEEK_MS - 1 });

function Certificates({ report: { certificates }, revokedBy }: QualityProps): VNode {
  const { say, language } = useVisit();
  return (
    <Card title={say("quality.certificates")}>
      {certificates.length === 0 && (
        <p class="quiet">
          {say("quality.no_certificate")} <a href="/review/certificate">{say("certificate.page")}</a>
        </p>
      )}
      {certificates.map((certificate) => {
        const { profile, status, revocation, expires_at } = certificate;
        const causes = revokedBy.filter(({ entry }) => entry.profile === profile);
        const fortnight = revocation && { count: "audited_bad", from: revocation.at - 2 * WEEK_MS, to: revocation.at };
        return (
          <>
            <p key={profile}>
              <strong>{profile}</strong> <Badge kind={BADGES[status]}>{say(`quality.certificate.${status}`)}</Badge>{" "}
              {statementOf(certificate, language)}{" "}
              {revocation
                ? say("quality.audit_result", { bad: revocation.bad, audited: revocation.audited })
                : say("quality.expiry")}
              : <When time={revocation?.at ?? expires_at} />{" "}
              {fortnight && <a href={linkTo("/checks", { profile }, fortnight)}>{say("layout.see_the_replies")}</a>}
            </p>
            {causes.length > 0 && <CheckList checks={causes} />}
          </>
        );
      })}
    </Card>
  );
}

function Weeks({ weeks, profile }: { weeks: Week[]; profile: string | undefined }): VNode {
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
                    <Linked
                      key={week.week}
                      to={week[name].n > 0 ? linkFor(profile, week.week)(COUNTED[name]) : undefined}
                    >
                      <Figure of={week[name]} isShare={name === "edit_share"} />
                    </Linked>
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
  /** The bad replies that ended a certificate. */
  revokedBy: ListedCheck[];
}

export function QualityPage(props: QualityProps): VNode {
  const { query, profiles, report } = props;
  const { say } = useVisit();
  const title = say("layout.quality");
  const { weeks, total } = report;
  const link = linkFor(query.profile, weeks.at(-1)?.week, weeks[0]?.week);
  return (
    <Layout title={title} current="quality">
      <header class="head">
        <h1>{title}</h1>
        <form action="/review/quality" class="filters">
          <PeriodFields profiles={profiles} profile={query.profile} weeks={query.weeks} choices={[1, 6, 13, 52]} />
        </form>
      </header>
      <Advice report={report} link={link} />
      <Certificates {...props} />
      <Codes {...total} link={link} />
      <Weeks
        profile={query.profile}
        weeks={weeks.slice(0, Math.max(1, weeks.findLastIndex(({ cases }) => cases > 0) + 1))}
      />
      <h2>{say("quality.source.review_queue")}</h2>
      <Confusion {...total} link={link} />
      <Curve {...total} />
    </Layout>
  );
}
