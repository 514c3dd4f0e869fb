import type { VNode } from "preact";
import type { Verdict } from "../../../shared/domain/verdict.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Badge, Card, legible, PostForm } from "./parts.tsx";
import { reasonFor } from "./reasons.ts";
import { uncured } from "./revision.ts";
import { Diff, Highlighted } from "./texts.tsx";
import { Conversation, Evidence } from "./ticket.tsx";
import { useVisit } from "./visit.ts";

interface CheckProps {
  verdict: Verdict;
  details: ItemDetails;
  falseAlarmLink: string;
}

function Issues({
  verdict: { issues, route, decision, warnings, missing_information },
  details,
  falseAlarmLink,
}: CheckProps): VNode {
  const { say, term } = useVisit();
  return (
    <Card title={say("Issues", "Замечания")} aside={issues.length || undefined}>
      {issues.length === 0 && (
        <p class={decision === "send" ? "clean" : "quiet"}>{say("None found.", "Замечаний нет.")}</p>
      )}
      <PostForm action={falseAlarmLink}>
        {issues.map(({ code, severity, basis, message, fix }, index) => {
          const isMarked = details.false_alarms.includes(index);
          return (
            <div key={code} id={`issue-${index}`} class={`issue ${severity}${isMarked ? " dismissed" : ""}`}>
              <h3>
                {term(code)} <Badge kind={severity} /> <small>{term(basis)}</small>
                <button
                  type="submit"
                  class="link"
                  name={isMarked ? "unmark" : "mark"}
                  value={index}
                  data-key={`Digit${index + 1}`}
                >
                  {isMarked ? say("False alarm ✓", "Ложная тревога ✓") : say("False alarm?", "Ложная тревога?")}
                  {index < 9 && <kbd>{index + 1}</kbd>}
                </button>
              </h3>
              <p>{legible(message)}</p>
              <p class="quiet">{fix}</p>
            </div>
          );
        })}
      </PostForm>
      {missing_information.length > 0 && (
        <p>
          <strong>{say("Ask for", "Нужно узнать")}:</strong> {legible(missing_information.join("; "))}
        </p>
      )}
      {[reasonFor(route.reason, say), ...warnings].filter(Boolean).map((line) => (
        <p key={line} class="quiet">
          {legible(line)}
        </p>
      ))}
    </Card>
  );
}

function ClearedSuspicions({ cleared }: Verdict): VNode {
  const { say, term } = useVisit();
  return (
    <Card title={say("Cleared by the model", "Снято моделью")} aside={cleared.length}>
      {cleared.map(({ code, evidence, message, reason, citations, is_grave }) => (
        <details key={code + evidence} class="issue cleared" open={is_grave}>
          <summary>
            <strong>{term(code)}</strong> {legible(evidence ?? message)}
          </summary>
          {is_grave && (
            <p class="notice warn">{say("Only the model's word clears this.", "Это снято только со слов модели.")}</p>
          )}
          <p>{legible(reason)}</p>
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
    <Card
      title={say("Claims and their sources", "Утверждения и источники")}
      aside={say(`${share} supported`, `подтверждено ${share}`)}
    >
      {claims
        .toSorted((a, b) => Number(a.status === "supported") - Number(b.status === "supported"))
        .map(({ text, span, status, source_id, quote }) => (
          <div key={span[0]} class="claim">
            <p class="text">{legible(text)}</p>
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
      title={say(`Score ${score}`, `Оценка ${score}`)}
      aside={audit.model === "builtin" ? say("built-in scorer", "встроенная оценка") : audit.model}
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
    <Card title={say("Suggested revision", "Предлагаемая правка")}>
      <Diff before={draft} after={verdict.suggested_revision} />
      {left.length > 0 && (
        <p class="notice">
          {say("It does not fix", "Правка не устраняет")}: {left.join(", ")}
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
  const author = typeof request?.author === "string" ? request.author : request?.author?.team;
  return (
    <div class="columns">
      <div>
        <Conversation request={request} loaded={loaded} />
        <Card title={say("Draft", "Черновик")} aside={author}>
          {draft ? (
            <Highlighted text={draft} issues={verdict.issues} />
          ) : (
            <p class="quiet">
              {say("Not stored, since its check failed.", "Не сохранён: проверка завершилась с ошибкой.")}
            </p>
          )}
        </Card>
        {verdict.review?.edited && verdict.approved_text ? (
          <Card title={say("Approved text", "Одобренный текст")}>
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
