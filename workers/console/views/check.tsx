import type { VNode } from "preact";
import { authorOf } from "../../../shared/domain/check-request.ts";
import type { Verdict } from "../../../shared/domain/verdict.ts";
import { toPlain } from "../../../shared/reading/text/plain.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Letter } from "./letter.tsx";
import { Badge, Card, legible, PostForm } from "./parts.tsx";
import { noteIn, reasonFor } from "./reasons.ts";
import { uncured } from "./revision.ts";
import { Diff } from "./texts.tsx";
import { Conversation, Evidence } from "./ticket.tsx";
import { linkTo, useVisit } from "./visit.ts";

interface CheckProps {
  verdict: Verdict;
  details: Omit<ItemDetails, "result" | "item">;
  /** Absent in a trial, whose issues cannot be marked. */
  falseAlarmLink?: string;
  /** Names the check for the page that proposes a setting. Absent where nothing is stored. */
  source?: object;
}

function Issues({
  verdict: { issues, route, decision, warnings, missing_information },
  details,
  falseAlarmLink,
  source,
}: CheckProps): VNode {
  const { say, term, reword, language, signedIn } = useVisit();
  return (
    <Card title={say("check.issues")} aside={issues.length || undefined}>
      {issues.length === 0 && <p class={decision === "send" ? "clean" : "quiet"}>{say("check.none_found")}</p>}
      <PostForm action={falseAlarmLink ?? ""}>
        {issues.map(({ code, severity, basis, message, fix, wording }, index) => {
          const isMarked = details.false_alarms.includes(index);
          return (
            <div key={code} id={`issue-${index}`} class={`issue ${severity}${isMarked ? " dismissed" : ""}`}>
              <h3>
                {term(code)} <Badge kind={severity} /> <small>{term(basis)}</small>
                {falseAlarmLink && (
                  <button
                    type="submit"
                    class="link"
                    name={isMarked ? "unmark" : "mark"}
                    value={index}
                    data-key={`Digit${index + 1}`}
                  >
                    {isMarked ? say("check.false_alarm_marked") : say("check.false_alarm_ask")}
                    {index < 9 && <kbd>{index + 1}</kbd>}
                  </button>
                )}
              </h3>
              <p>{legible(reword(wording?.message, message))}</p>
              <p class="quiet">{reword(wording?.fix, fix)}</p>
              {source && signedIn?.user.role === "lead" && (isMarked || !falseAlarmLink) && (
                <a class="remedy" href={linkTo("/policy/remedy", {}, { ...source, issue: String(index) })}>
                  {isMarked ? say("check.end_this_alarm") : say("check.is_it_false")}
                </a>
              )}
            </div>
          );
        })}
      </PostForm>
      {missing_information.length > 0 && (
        <p>
          <strong>{say("check.ask_for")}:</strong> {legible(missing_information.join("; "))}
        </p>
      )}
      {[reasonFor(route, language), ...warnings.map((warning) => noteIn(language, warning))]
        .filter(Boolean)
        .map((line) => (
          <p key={line} class="quiet">
            {legible(line)}
          </p>
        ))}
    </Card>
  );
}

function ClearedSuspicions({ cleared }: Verdict): VNode {
  const { say, term, reword } = useVisit();
  return (
    <Card title={say("check.cleared")} aside={cleared.length}>
      {cleared.map(({ code, evidence, message, wording, reason, reason_wording, citations, is_grave }) => (
        <details key={code + evidence} class="issue cleared" open={is_grave}>
          <summary>
            <strong>{term(code)}</strong> {legible(evidence ?? reword(wording?.message, message))}
          </summary>
          {is_grave && <p class="notice warn">{say("check.cleared_unverified")}</p>}
          <p>{legible(reword(reason_wording, reason))}</p>
          {citations.map(({ source_id, quote }) => (
            <p key={quote} class="text source">
              <small>{legible(source_id)}</small> {legible(quote)}
            </p>
          ))}
        </details>
      ))}
    </Card>
  );
}

function Claims({ grounding: { claims, source_coverage } }: Verdict): VNode {
  const { say } = useVisit();
  const share = `${Math.round((source_coverage ?? 0) * 100)}%`;
  return (
    <Card title={say("check.claims")} aside={say("check.share_supported", { share })}>
      {claims
        .toSorted((a, b) => Number(a.status === "supported") - Number(b.status === "supported"))
        .map(({ text, span, status, source_id, quote }) => (
          <div key={span[0]} class="claim">
            <p class="text">{legible(toPlain(text).text.trim())}</p>
            <div>
              <Badge kind={status} /> <small>{legible(source_id ?? "")}</small>
              {quote && <p class="text source">{legible(quote)}</p>}
            </div>
          </div>
        ))}
    </Card>
  );
}

function Score({ score, criteria, audit }: Verdict): VNode {
  const { say, term } = useVisit();
  return (
    <Card
      title={say("check.score", { score })}
      aside={audit.model === "builtin" ? say("check.built_in_scorer") : audit.model}
    >
      <div class="criteria">
        {Object.entries(criteria).map(([name, { score, weight }]) => (
          <>
            <span>
              {term(name)} <small>{weight}%</small>
            </span>
            <meter min={0} max={100} low={60} high={85} optimum={100} value={score} aria-label={term(name)} />
            <span class="figure">{score}</span>
          </>
        ))}
      </div>
    </Card>
  );
}

function Revision({ verdict, draft }: { verdict: Verdict; draft: string }): VNode | null {
  const { say, term } = useVisit();
  if (!verdict.suggested_revision) return null;
  const left = [...new Set(uncured(verdict).map(({ code }) => term(code)))];
  return (
    <Card title={say("check.suggested_revision")}>
      <Diff before={draft} after={verdict.suggested_revision} />
      {left.length > 0 && (
        <p class="notice">
          {say("check.revision_leaves")}: {left.join(", ")}
        </p>
      )}
    </Card>
  );
}

export function CheckView(props: CheckProps): VNode {
  const { say } = useVisit();
  const { verdict, details } = props;
  const { request, loaded } = details;
  const draft = request?.draft_reply;
  const author = authorOf(request);
  return (
    <div class="columns">
      <div>
        <Conversation request={request} loaded={loaded} />
        <Card title={say("check.draft")} aside={author}>
          {draft ? (
            <Letter class="draft" text={draft} issues={verdict.issues} />
          ) : (
            <p class="quiet">{say("check.not_stored")}</p>
          )}
        </Card>
        {verdict.review?.edited && verdict.approved_text ? (
          <Card title={say("check.approved_text")}>
            <Diff before={draft ?? ""} after={verdict.approved_text} />
          </Card>
        ) : (
          <Revision verdict={verdict} draft={draft ?? ""} />
        )}
        {verdict.grounding.claims.length > 0 && <Claims {...verdict} />}
      </div>
      <div>
        <Issues {...props} />
        {verdict.cleared.length > 0 && <ClearedSuspicions {...verdict} />}
        <Score {...verdict} />
        <Evidence request={request} loaded={loaded} />
      </div>
    </div>
  );
}
