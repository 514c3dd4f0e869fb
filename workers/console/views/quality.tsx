import type { VNode } from "preact";
import { statementOf } from "../../../shared/evaluation/certification.ts";
import type { QualityQuery, QualityReport } from "../../../shared/evaluation/quality-report.ts";
import { dollars, percent } from "../../../shared/evaluation/statistics.ts";
import { WEEKLY_SOURCES, type Week, type WeeklyFigure } from "../../../shared/evaluation/weeks.ts";
import { Curve } from "./curve.tsx";
import { Codes, Confusion, Figure, FigureTitle, Numbers, NumbersRow } from "./figures.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, When } from "./parts.tsx";
import { useVisit } from "./visit.ts";

const SOURCES: Record<(typeof WEEKLY_SOURCES)[WeeklyFigure], [en: string, ru: string]> = {
  random_audit: ["From random audits", "По случайному аудиту"],
  review_queue: [
    "From the review queue and feedback: a biased sample",
    "По очереди проверки и отзывам: выборка смещена",
  ],
  feedback: ["From the feedback that the helpdesk sent", "По отзывам из хелпдеска"],
  all_checks: ["From all checks", "По всем проверкам"],
};

const STATUSES = {
  valid: ["send", "Valid", "Действует"],
  revoked: ["block", "Revoked", "Отозван"],
  expired: ["review", "Expired", "Истёк"],
  changed: [
    "review",
    "The policy, prompts, rules or model changed",
    "Изменились настройки, промпты, правила или модель",
  ],
} as const;

function Certificates({ certificates }: QualityReport): VNode {
  const { say } = useVisit();
  return (
    <Card title={say("Certificates", "Сертификаты")}>
      {certificates.length === 0 && (
        <p class="quiet">
          {say("None. Get one with draftgate certify.", "Их нет. Сертификат выдаёт команда draftgate certify.")}
        </p>
      )}
      {certificates.map((certificate) => {
        const { profile, status, revocation, expires_at, confidence, max_false_allow, min_score, auto_send_share } =
          certificate;
        const [kind, en, ru] = STATUSES[status];
        return (
          <p key={profile}>
            <strong>{profile}</strong> <Badge kind={kind}>{say(en, ru)}</Badge>{" "}
            {say(
              statementOf(certificate),
              `С уверенностью ${percent(confidence)} плохих среди автоотправленных не больше ${percent(max_false_allow)} при ${certificate.min_confidence === undefined ? `оценке ≥ ${min_score}` : `уверенности вердикта ≥ ${certificate.min_confidence}`}; это ${percent(auto_send_share)} потока.`,
            )}{" "}
            {revocation
              ? say(
                  `${revocation.bad} of ${revocation.audited} audited replies were bad`,
                  `Плохих при аудите: ${revocation.bad} из ${revocation.audited}`,
                )
              : say("Expiry", "Срок")}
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
    <Card
      title={say("By week", "По неделям")}
      aside={say("with one-sided 95% bounds", "с односторонними границами 95%")}
    >
      <Numbers heads={["", ...weeks.map(({ week }) => week)]}>
        {Object.entries(SOURCES).map(([source, title]) => (
          <>
            <tr class="group">
              <th colspan={weeks.length + 1}>{say(...title)}</th>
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
          title={say("Cost", "Стоимость")}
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
  const title = say("Quality", "Качество");
  const { weeks, total } = report;
  return (
    <Layout title={title} current="quality">
      <header class="head">
        <h1>{title}</h1>
        <form action="/review/quality" class="filters">
          <select name="profile" aria-label={say("Profile", "Профиль")}>
            <option value="">{say("All profiles", "Все профили")}</option>
            {profiles.map((name) => (
              <option key={name} selected={name === query.profile}>
                {name}
              </option>
            ))}
          </select>
          <select name="weeks" aria-label={say("Weeks", "Недели")}>
            {[1, 6, 13, 52].map((count) => (
              <option key={count} value={count} selected={count === query.weeks}>
                {say(`Weeks: ${count}`, `Недель: ${count}`)}
              </option>
            ))}
          </select>
          <button type="submit">{say("Show", "Показать")}</button>
        </form>
      </header>
      <Certificates {...report} />
      <Weeks weeks={weeks.slice(0, Math.max(1, weeks.findLastIndex(({ cases }) => cases > 0) + 1))} />
      <h2>{say(...SOURCES.review_queue)}</h2>
      <Codes {...total} />
      <Confusion {...total} />
      <Curve {...total} />
    </Layout>
  );
}
