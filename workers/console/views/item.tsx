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
        {override && say("item.over_a_block")}.
      </strong>{" "}
      {by && `${by}, `}
      <When time={at} />
      {reason && `: ${legible(reason)}`}
      {lapsed && say("item.approval_lapsed")}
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
          {risk && (
            <span class={`risk ${risk.tier}`}>{say("item.risk", { tier: risk.tier, tier_name: term(risk.tier) })}</span>
          )}
          {item && (
            <span class={Date.parse(item.due_at) < Date.now() ? "due late" : "due"}>
              {say("item.due")} <When time={item.due_at} />
            </span>
          )}
        </p>
        <p class="steps">
          <a href={linkTo("", view)} data-key="KeyU">
            {say("item.queue")} <kbd>U</kbd>
          </a>
          {next && (
            <a href={linkTo(`/items/${next}`, view)} data-key="KeyN">
              {item ? say("item.skip") : say("item.next")} <kbd>N</kbd>
            </a>
          )}
        </p>
      </header>
      {!item && refusal && <Refused refusal={refusal} />}
      {result.review && <Outcome {...result.review} />}
      {!item && !result.review && <p class="notice">{say("item.in_no_queue")}</p>}
      {unsaved && (
        <Card title={say("item.unsaved_text")}>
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
