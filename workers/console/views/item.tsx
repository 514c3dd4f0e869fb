import type { VNode } from "preact";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import type { ItemQuery } from "../../../shared/domain/review.ts";
import type { Review } from "../../../shared/domain/review-outcome.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Actions, type Attempted } from "./actions.tsx";
import { CheckView } from "./check.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, Done, legible, Refused, When } from "./parts.tsx";
import { ValidationView } from "./validation.tsx";
import { linkTo, useVisit } from "./visit.ts";

function Outcome({ outcome, by, at, team, reason, override, lapsed }: Review): VNode {
  const { say, term } = useVisit();
  return (
    <p class="notice">
      <strong>
        {term(outcome)}
        {team && `: ${term(team)}`}
        {override && say(" over a block", " вопреки блокировке")}.
      </strong>{" "}
      {by && `${by}, `}
      <When time={at} />
      {reason && `: ${legible(reason)}`}
      {lapsed && say(". The approval no longer holds.", ". Одобрение больше не действует.")}
    </p>
  );
}

interface ItemProps extends Attempted {
  id: string;
  details: ItemDetails;
  query: ItemQuery;
  next: string | undefined;
  done?: string;
}

export function ItemPage({ id, details, query, next, done, refusal, typed }: ItemProps): VNode {
  const { say, term } = useVisit();
  const { result, item, request } = details;
  const view = { ...query, queue: query.queue ?? (query.ticket ? undefined : item?.queues[0]) };
  const title = legible(request?.ticket_id ?? id.slice(0, 12));
  const risk = isVerdict(result) ? result.risk : undefined;
  const unsaved = !item && { edit: typed?.text, ask_customer: typed?.question }[typed?.action as string];
  return (
    <Layout title={title} current={view.queue}>
      <Done outcome={done} />
      <header class="head">
        <h1>
          {title} <Badge kind={result.decision} />
        </h1>
        <p class="facts">
          {risk && <span>{term(risk.topic)}</span>}
          {risk && <span class={`risk ${risk.tier}`}>{say(`${risk.tier} risk`, `${term(risk.tier)} риск`)}</span>}
          {item && (
            <span class={Date.parse(item.due_at) < Date.now() ? "due late" : "due"}>
              {say("due", "срок")} <When time={item.due_at} />
            </span>
          )}
        </p>
        <p class="steps">
          <a href={linkTo("", view)} data-key="KeyU">
            {say("Queue", "Очередь")} <kbd>U</kbd>
          </a>
          {next && (
            <a href={linkTo(`/items/${next}`, view)} data-key="KeyN">
              {item ? say("Skip", "Пропустить") : say("Next", "Дальше")} <kbd>N</kbd>
            </a>
          )}
        </p>
      </header>
      {!item && refusal && <Refused refusal={refusal} />}
      {result.review && <Outcome {...result.review} />}
      {!item && !result.review && (
        <p class="notice">{say("This is in no review queue.", "Эта запись не ждёт проверки.")}</p>
      )}
      {unsaved && (
        <Card title={say("Your text, which was not saved", "Ваш текст не сохранён")}>
          <p class="text">{unsaved}</p>
        </Card>
      )}
      {isVerdict(result) ? (
        <CheckView verdict={result} details={details} falseAlarmLink={linkTo(`/items/${id}/false-alarm`, view)} />
      ) : (
        <ValidationView result={result} details={details} />
      )}
      {item && (
        <Actions details={details} item={item} link={linkTo(`/items/${id}`, view)} refusal={refusal} typed={typed} />
      )}
    </Layout>
  );
}
