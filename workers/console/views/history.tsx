import type { VNode } from "preact";
import type { HistoryFilter, HistoryItem, HistoryPage } from "../../../shared/domain/history.ts";
import { ISSUE_CODES } from "../../../shared/domain/issue.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { DECISIONS, Topic } from "../../../shared/domain/verdict.ts";
import { FilterSelect } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Chips, legible, Refused, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

export const historyLink = (filter: HistoryFilter & { cursor?: string }, path = "/history"): string =>
  linkTo(path, {}, Object.fromEntries(Object.entries(filter).map(([name, value]) => [name, value?.toString()])));

export function NoHistory({ page, refusal }: { page: "history" | "team"; refusal: Refusal }): VNode {
  const title = useVisit().say(`${page}.title`);
  return (
    <Layout title={title} current={page}>
      <h1>{title}</h1>
      <Refused refusal={refusal} />
    </Layout>
  );
}

interface HistoryProps extends HistoryPage {
  filter: HistoryFilter;
  profiles: string[];
}

/** These have no field of their own. They come with a link, and can be taken off. */
const LINKED = ["held", "reopened", "unsourced", "contradicts"] as const;

function Filters({ filter, profiles }: HistoryProps): VNode {
  const { say, term } = useVisit();
  const field = (name: "q" | "author" | "tag" | "ticket_id" | "since" | "until"): VNode => {
    const isDate = ["since", "until"].includes(name) && /^(?:\d{4}-\d\d-\d\d)?$/.test(filter[name] ?? "");
    return (
      <label class={name}>
        <small>{say(`history.filter.${name}`)}</small>
        <input name={name} value={filter[name]} type={isDate ? "date" : "text"} maxlength={500} />
      </label>
    );
  };
  const choice = (name: "decision" | "code" | "topic" | "profile", options: readonly string[], show = term): VNode => (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is a component.
    <label>
      <small>{say(`history.filter.${name}`)}</small>
      <FilterSelect name={name} value={filter[name]} any={say("history.any")} options={options} show={show} />
    </label>
  );
  return (
    <form action="/review/history" class="card finder">
      {field("q")}
      {field("ticket_id")}
      {field("author")}
      {field("tag")}
      {choice("decision", DECISIONS)}
      {choice("code", Object.keys(ISSUE_CODES))}
      {choice("topic", Topic.options)}
      {choice("profile", profiles, String)}
      {field("since")}
      {field("until")}
      <p class="line">
        <button type="submit" class="primary">
          {say("history.search")}
        </button>
        {LINKED.filter((name) => filter[name]).map((name) => (
          <label key={name} class="tick">
            <input type="checkbox" name={name} value={String(filter[name])} checked />{" "}
            {say(`history.filter.${name}`, { source: String(filter[name]) })}
          </label>
        ))}
        <a href="/review/history">{say("history.clear")}</a>
      </p>
    </form>
  );
}

function Row({ item, isOfTicket }: { item: HistoryItem; isOfTicket: boolean }): VNode {
  const { say, term } = useVisit();
  const {
    check_id,
    at,
    ticket_id,
    author,
    tags,
    decision,
    score,
    issue_codes,
    auto_sent,
    review_outcome,
    question,
    reply,
  } = item;
  const fate = auto_sent ? say("history.auto_sent") : review_outcome && term(review_outcome);
  return (
    <li>
      <a class="row" href={reply === null ? undefined : linkTo(`/items/${check_id}`)}>
        <span class="what">
          <span class="ticket">
            {legible(ticket_id ?? check_id.slice(0, 12))}
            {[author, ...tags].map(
              (name) =>
                name && (
                  <span key={name} class="risk">
                    {legible(name)}
                  </span>
                ),
            )}
          </span>
          {question && <span class="excerpt">{legible(question)}</span>}
          <span class="excerpt reply">{reply === null ? say("checks.texts_expired") : legible(reply)}</span>
        </span>
        <Chips names={issue_codes.map(term)} />
        <span class="decision">
          <Badge kind={decision} /> <span class="figure">{score}</span>
        </span>
        <span class="due">
          <When time={at} />
          {fate && <small>{fate}</small>}
        </span>
      </a>
      {ticket_id && !isOfTicket && (
        <a
          class="pick"
          href={historyLink({ ticket_id })}
          title={say("queue.all_checks_of_ticket")}
          aria-label={say("queue.all_checks_of_ticket")}
        >
          ☰
        </a>
      )}
    </li>
  );
}

export function HistoryView(props: HistoryProps): VNode {
  const { say } = useVisit();
  const { filter, items, next_cursor } = props;
  const isOfTicket = filter.ticket_id !== undefined;
  return (
    <Layout title={say("history.title")} current="history">
      <header class="head">
        <h1>{say("history.title")}</h1>
        {isOfTicket && <p class="facts">{say("history.in_order")}</p>}
        <a class="steps" href={historyLink(filter, "/history.csv")}>
          {say("history.save")}
        </a>
      </header>
      <Filters {...props} />
      {items.length > 0 ? (
        <ol class="rows">
          {(isOfTicket ? items.toReversed() : items).map((item) => (
            <Row key={item.check_id} item={item} isOfTicket={isOfTicket} />
          ))}
        </ol>
      ) : (
        <p class="empty">{filter.q ? say("history.none_with_words") : say("history.none")}</p>
      )}
      <footer class="pager">
        {next_cursor && <a href={historyLink({ ...filter, cursor: next_cursor })}>{say("checks.older")} →</a>}
      </footer>
    </Layout>
  );
}
