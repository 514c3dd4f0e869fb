import type { VNode } from "preact";
import type { Trial, TrialLine, TrialRow } from "../../../shared/domain/ports/trials.ts";
import { DECISIONS } from "../../../shared/domain/verdict.ts";
import { figuresOf } from "../../../shared/evaluation/figures.ts";
import { percent } from "../../../shared/evaluation/statistics.ts";
import type { Language } from "../../../shared/messages/catalog.ts";
import { termIn } from "../../../shared/messages/catalog.ts";
import { CheckView } from "./check.tsx";
import { Codes, Linked, Tiles } from "./figures.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Chips, legible, PostForm } from "./parts.tsx";
import { noteIn } from "./reasons.ts";
import { REPORT_END, standaloneHtml, standaloneStart } from "./standalone.tsx";
import { linkTo, useVisit } from "./visit.ts";

const PAGE = 100;

const linkOf = ({ id }: Trial, more: object = {}): string => linkTo(`/try/${id}`, {}, more);

/** Whether a row adds to the count of this name. */
function isShown({ decision, before = decision, codes, error }: TrialLine, show = "rows"): boolean {
  const own = [
    "rows",
    error ? "errors" : `decision:${decision}`,
    before !== decision && "moved",
    ...codes.map((code) => `issue:${code}`),
  ];
  return own.includes(show);
}

/** A report that is saved has no links. */
function Summary({ trial, isSaved }: { trial: Trial; isSaved?: boolean }): VNode {
  const { say, term } = useVisit();
  const { counts } = trial;
  const link = isSaved ? undefined : (show: string): string => `${linkOf(trial, { show })}#rows`;
  const figures = figuresOf(counts);
  const notice = (name: "errors" | "moved"): VNode | null =>
    counts[name] ? (
      <p class="notice warn">
        <Linked to={link?.(name)}>{say(`trial.${name}`, { count: counts[name] })}</Linked>
      </p>
    ) : null;
  return (
    <>
      {notice("moved")}
      {notice("errors")}
      {counts.without_sources ? (
        <p class="notice warn">
          {say("trial.without_sources", { count: counts.without_sources })}{" "}
          {!isSaved && <a href="/review/knowledge">{say("knowledge.title")}</a>}
        </p>
      ) : null}
      <div class="tiles">
        {DECISIONS.map((decision) => (
          <div key={decision} class="card tile">
            {term(decision)}
            <Linked to={link?.(`decision:${decision}`)}>
              <strong>{counts[`decision:${decision}`] ?? 0}</strong>
            </Linked>
            <small>
              {say("figures.share_of", {
                share: percent((counts[`decision:${decision}`] ?? 0) / (figures.cases || 1)),
                of: figures.cases,
              })}
            </small>
          </div>
        ))}
      </div>
      {counts.labelled ? (
        <Tiles names={["good_sent_rate", "false_allow_rate", "false_block_rate"]} of={figures} />
      ) : null}
      <Codes {...figures} link={link} isBrief />
    </>
  );
}

function Line({ line, link }: { line: TrialLine; link: string }): VNode {
  const { term, language } = useVisit();
  const { place, name, excerpt, error, decision, before = decision, score, codes } = line;
  return (
    <li>
      <a class="row" href={error ? undefined : link}>
        <span class="what">
          <span class="ticket">{legible(name)}</span>
          <span class={error ? undefined : "excerpt"}>{legible(error ? noteIn(language, error) : excerpt)}</span>
        </span>
        <Chips names={codes.map(term)} />
        <span class="decision">
          {decision && <Badge kind={decision} />} <span class="figure">{score}</span>
        </span>
        <span class="due">
          <Place place={place} />
          {before && before !== decision && <small>{useVisit().say("trial.was", { decision: term(before) })}</small>}
        </span>
      </a>
    </li>
  );
}

const Place = ({ place }: { place: string }): VNode => (
  <>{useVisit().say("trial.place", { number: place.replace(/\D/g, "") })}</>
);

interface TrialProps {
  trial: Trial;
  lines: TrialLine[];
  /** The name of the count whose rows are listed. */
  show: string | undefined;
  from: number;
  /** The policy has changed since it ran. */
  isOutdated: boolean;
}

function Rows({ trial, lines, show, from }: TrialProps): VNode {
  const { say } = useVisit();
  const shown = [...lines.entries()].filter(([, line]) => isShown(line, show));
  return (
    <>
      <h2 id="rows">
        {say("trial.replies")} <span class="total">{shown.length}</span>{" "}
        {show && (
          <a class="remedy" href={`${linkOf(trial)}#rows`}>
            {say("trial.show_all")}
          </a>
        )}
      </h2>
      <ol class="rows">
        {shown.slice(from, from + PAGE).map(([index, line]) => (
          <Line key={index} line={line} link={linkOf(trial, { row: String(index) })} />
        ))}
      </ol>
      <footer class="pager">
        {from + PAGE < shown.length && (
          <a href={`${linkOf(trial, { show, from: from + PAGE })}#rows`}>{say("trial.more")} →</a>
        )}
      </footer>
    </>
  );
}

export function TrialPage(props: TrialProps): VNode {
  const { say, language } = useVisit();
  const { trial, isOutdated } = props;
  const { id, name, state, total, profile, counts, fault } = trial;
  const done = counts.rows ?? 0;
  const button = (path: string, title: string, tone?: string): VNode => (
    <PostForm action={`/review/try/${id}/${path}`}>
      <button type="submit" class={tone}>
        {title}
      </button>
    </PostForm>
  );
  return (
    <Layout title={name} current="try" isLive={state === "running"}>
      <header class="head">
        <h1>{legible(name)}</h1>
        <p class="facts">
          {say("controls.profile")}: {profile}
        </p>
        <div class="steps">
          {state === "done" && (
            <>
              <a href={`/review/try/${id}/report.csv`}>{say("history.save")}</a>
              <a href={`/review/try/${id}/report.html`}>{say("trial.save_page")}</a>
              {button("again", say("trial.again"), isOutdated ? "primary" : undefined)}
            </>
          )}
          {button("delete", state === "running" ? say("trial.stop") : say("trial.delete"))}
        </div>
      </header>
      {state === "running" ? (
        <p class="card" role="status">
          <progress max={total} value={done} />
          {say("trial.progress", { done, total })}
        </p>
      ) : (
        <>
          {state === "failed" && (
            <p class="notice bad" role="alert">
              {say("trial.stopped", { done, total })}{" "}
              {fault ? noteIn(language, fault) : <a href={linkOf(trial, { columns: 1 })}>{say("trial.start_again")}</a>}
            </p>
          )}
          {state === "done" && isOutdated && <p class="notice">{say("trial.outdated")}</p>}
          <Summary trial={trial} />
          <Rows {...props} />
        </>
      )}
    </Layout>
  );
}

type RowProps = { trial: Trial; index: number; line: TrialLine } & NonNullable<TrialRow["checked"]>;

export function TrialRowPage({ trial, index, line, verdict, stored }: RowProps): VNode {
  const { say } = useVisit();
  return (
    <Layout title={trial.name} current="try">
      <header class="head">
        <h1>
          {legible(line.name) || <Place place={line.place} />} <Badge kind={verdict.decision} />
        </h1>
        <a class="steps" href={`${linkOf(trial)}#rows`} data-key="KeyU">
          {say("trial.back")} <kbd>U</kbd>
        </a>
      </header>
      <CheckView
        verdict={verdict}
        details={{ ...stored, false_alarms: [] }}
        source={{ trial: trial.id, row: String(index) }}
      />
    </Layout>
  );
}

/** The trial as one page that stands alone, with every reply that was held. */
export async function* trialReport(
  trial: Trial,
  rows: AsyncIterable<TrialRow>,
  language: Language,
): AsyncGenerator<string> {
  const top = (
    <>
      <h1>{legible(trial.name)}</h1>
      <Summary trial={trial} isSaved />
    </>
  );
  yield standaloneStart(top, language);
  for await (const { line, checked } of rows)
    if (checked && line.decision !== "send")
      yield standaloneHtml(
        <details class="card">
          <summary>
            <Badge kind={checked.verdict.decision} /> <strong>{legible(line.name)}</strong> <Place place={line.place} />
            : {line.codes.map(termIn(language)).join(", ")}
          </summary>
          <CheckView verdict={checked.verdict} details={{ ...checked.stored, false_alarms: [] }} />
        </details>,
        language,
      );
  yield REPORT_END;
}
