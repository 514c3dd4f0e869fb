import type { VNode } from "preact";
import type { Stored } from "../../../shared/domain/stage-outputs.ts";
import type { Verdict } from "../../../shared/domain/verdict.ts";
import type { Comparison } from "../../../shared/evaluation/baseline.ts";
import type { EvalCase } from "../../../shared/evaluation/eval-case.ts";
import type { EvalRun, MissKind, Slice } from "../../../shared/evaluation/run.ts";
import { dollars } from "../../../shared/evaluation/statistics.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import { Curve } from "./curve.tsx";
import { Codes, Confusion, Figure, FigureTitle, Numbers, NumbersRow, Tiles } from "./figures.tsx";
import { Letter } from "./letter.tsx";
import { Badge, Card, legible } from "./parts.tsx";
import { reasonFor } from "./reasons.ts";
import { standaloneHtml, standaloneStart } from "./standalone.tsx";
import { Conversation, Evidence } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

/** `stored` is the case as it may be kept, with filler in place of secrets. */
export interface Miss {
  id: string;
  kind: MissKind;
  evalCase: EvalCase;
  verdict: Verdict;
  stored: Stored;
}

const SPLIT = ["agreement", "false_allow_rate", "false_block_rate", "good_sent_rate", "review_rate"] as const;

function Splits({ by_language, by_topic, by_kind }: EvalRun): VNode {
  const { say, term } = useVisit();
  const kinds: Record<string, string> = {
    model: say("report.needs_a_model"),
    rules: say("report.needs_no_model"),
  };
  const rows: [string, Slice][] = [by_language, by_topic, by_kind].flatMap(Object.entries);
  return (
    <Card title={say("report.by_group")} aside={say("quality.bounds")}>
      <Numbers
        heads={["", ...SPLIT.map((name) => <FigureTitle key={name} name={name} />), say("quality.cost"), "p50 / p95"]}
      >
        {rows.map(([title, slice]) => (
          <NumbersRow
            key={title}
            title={kinds[title] ?? term(title)}
            cells={[
              ...SPLIT.map((name) => <Figure key={name} of={slice[name]} />),
              dollars(slice.cost_usd.total),
              `${slice.latency_ms.p50} / ${slice.latency_ms.p95} ms`,
            ]}
          />
        ))}
      </Numbers>
    </Card>
  );
}

function Baseline({ matched, score_drift, changed }: Comparison): VNode {
  const { say, term } = useVisit();
  const changes = { fixed: say("report.fixed"), regressed: say("report.regressed"), neutral: "" };
  return (
    <Card
      title={say("report.against_the_baseline")}
      aside={`${say("report.score_drift")} ${score_drift ?? "–"}, n=${matched}`}
    >
      <Numbers heads={["", say("report.was"), say("report.now"), ""]}>
        {changed.map(({ id, from, to, change }) => (
          <NumbersRow key={id} title={legible(id)} cells={[term(from), term(to), changes[change]]} />
        ))}
      </Numbers>
    </Card>
  );
}

function Summary(run: EvalRun): VNode {
  const { say } = useVisit();
  const { cases, errors, model, policy_version, at, cost_usd, latency_ms, fallback_reasons, tripped, baseline } = run;
  const reasons = Object.entries(fallback_reasons).map((pair) => pair.join(": "));
  return (
    <>
      <header class="head">
        <h1>{say("report.title")}</h1>
        <p class="facts">
          {[
            `n=${cases}`,
            model,
            policy_version,
            at.slice(0, 10),
            dollars(cost_usd.total),
            `p95 ${latency_ms.p95} ms`,
          ].map((fact) => (
            <span key={fact}>{fact}</span>
          ))}
        </p>
      </header>
      {tripped.map((line) => (
        <p key={line} class="notice bad" lang="en">
          {line}
        </p>
      ))}
      {errors > 0 && <p class="notice warn">{say("report.unread_rows", { errors })}</p>}
      {reasons.length > 0 && (
        <p class="notice warn">
          {say("report.fallback_warning")}: {reasons.join(", ")}.
        </p>
      )}
      <Tiles
        names={["false_allow_rate", "bad_among_sent", "false_block_rate", "good_sent_rate", "agreement", "review_rate"]}
        of={run}
      />
      <Curve {...run} />
      {baseline && <Baseline {...baseline} />}
      <Confusion {...run} />
      <Splits {...run} />
      <Codes {...run} />
      <h2>{say("report.misses")}</h2>
    </>
  );
}

function MissView({ id, kind, evalCase, verdict, stored }: Miss): VNode {
  const { say, term, reword, language } = useVisit();
  const { decision, score, issues, route } = verdict;
  const has = (code: string): boolean => issues.some((issue) => issue.code === code);
  const lacking = evalCase.expected_issue_codes?.filter((code) => !has(code)) ?? [];
  return (
    <details class="card">
      <summary>
        <strong>{say(`report.miss.${kind}`)}</strong> {legible(id)}: <Badge kind={decision} /> {score},{" "}
        {say("report.expected")} {evalCase.accepts.map(term).join(" / ")}
      </summary>
      <div class="columns">
        <div>
          <Conversation {...stored} />
          <Card title={say("check.draft")}>
            <Letter class="draft" text={stored.request?.draft_reply ?? ""} issues={issues} />
          </Card>
        </div>
        <div>
          <Card title={say("check.issues")}>
            {lacking.length > 0 && (
              <p class="notice bad">
                {say("report.not_found")}: {lacking.map(term).join(", ")}
              </p>
            )}
            {issues.map(({ code, severity, message, wording, evidence }) => (
              <div key={code} class={`issue ${severity}`}>
                <h3>
                  {term(code)} <Badge kind={severity} />{" "}
                  {evalCase.forbidden_issue_codes?.includes(code) && say("report.false_alarm")}
                </h3>
                <p>
                  {legible(reword(wording?.message, message))} {evidence && <q>{legible(evidence)}</q>}
                </p>
              </div>
            ))}
            <p class="quiet">{legible(reasonFor(route, language))}</p>
          </Card>
          <Evidence {...stored} />
        </div>
      </div>
    </details>
  );
}

export const reportStart = (run: EvalRun, language: Language): string =>
  standaloneStart(<Summary {...run} />, language);

export const reportMiss = (miss: Miss, language: Language): string => standaloneHtml(<MissView {...miss} />, language);
