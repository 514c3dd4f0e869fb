import type { VNode } from "preact";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import type { ItemQuery } from "../../../shared/domain/review.ts";
import type { Review } from "../../../shared/domain/review-outcome.ts";
import type { ItemDetails } from "../item-actions.ts";
import { Actions } from "./actions.tsx";
import type { Attempt } from "./attempt.tsx";
import { CheckView } from "./check.tsx";
import { TextBox } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, Done, legible, Refused, When } from "./parts.tsx";
import { startingTexts } from "./starting-texts.ts";
import { Diff } from "./texts.tsx";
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

/** What was typed for an item that has closed meanwhile. The browser fills in what the server was never sent. */
function Unsaved({ id, details, typed = {} }: Pick<ItemProps, "id" | "details"> & Partial<Attempt>): VNode {
  const { say } = useVisit();
  const starting: Attempt["typed"] = startingTexts(details);
  const fields = [
    ["text", say("actions.the_reply")],
    ["question", say("actions.the_question")],
    ["reason", say("actions.note")],
  ].map(([name = "", label]) => {
    const text = typed[name]?.replace(/\r\n/g, "\n") ?? "";
    return { name, label, text: text === starting[name]?.replace(/\r\n/g, "\n") ? "" : text };
  });
  return (
    <section class="card stack" data-keep={id} hidden={fields.every(({ text }) => !text)}>
      <h2>{say("item.unsaved_text")}</h2>
      {fields.map(({ name, label, text }) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: the control is a component.
        <label key={name} hidden={!text}>
          <small>{label}</small>
          <TextBox name={name} text={text} rows={name === "reason" ? 1 : 4} readOnly />
        </label>
      ))}
    </section>
  );
}

interface ItemProps {
  attempt?: Attempt;
  id: string;
  details: ItemDetails;
  query: ItemQuery;
  next: string | undefined;
  done?: string;
}

export function ItemPage({ id, details, query, next, done, attempt }: ItemProps): VNode {
  const { say, term } = useVisit();
  const { result, item, request } = details;
  const title = legible(request?.ticket_id ?? id.slice(0, 12));
  const risk = isVerdict(result) ? result.risk : undefined;
  const unsent = item && result.review?.unsent;
  return (
    <Layout title={title} current={query.queue} search={query.ticket}>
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
          <a href={linkTo("", query)} data-key="KeyU">
            {say("item.queue")} <kbd>U</kbd>
          </a>
          {next && (
            <a href={linkTo(`/items/${next}`, query)} data-key="KeyN">
              {item ? say("item.skip") : say("item.next")} <kbd>N</kbd>
            </a>
          )}
        </p>
      </header>
      {!item && attempt && <Refused refusal={attempt.refusal} />}
      {result.review && <Outcome {...result.review} />}
      {!item && !result.review && <p class="notice">{say("item.in_no_queue")}</p>}
      {!item && <Unsaved id={id} details={details} typed={attempt?.typed} />}
      {unsent && (
        <Card title={say("item.handed_on", { by: result.review?.by ?? "" })}>
          {unsent.text && <Diff before={request?.draft_reply ?? ""} after={unsent.text} />}
          {unsent.question && <p class="text">{legible(unsent.question)}</p>}
        </Card>
      )}
      {isVerdict(result) ? (
        <CheckView
          verdict={result}
          details={details}
          source={{ check: id }}
          falseAlarmLink={linkTo(`/items/${id}/false-alarm`, query)}
        />
      ) : (
        <ValidationView result={result} details={details} />
      )}
      {item && <Actions details={details} item={item} link={linkTo(`/items/${id}`, query)} attempt={attempt} />}
    </Layout>
  );
}
