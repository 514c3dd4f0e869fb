import type { VNode } from "preact";
import type { Result } from "../../../shared/domain/check-record.ts";
import { isVerdict } from "../../../shared/domain/check-record.ts";
import { ISSUE_CODES } from "../../../shared/domain/issue.ts";
import type { ItemQuery, ReviewItem } from "../../../shared/domain/review.ts";
import { Tier, Topic } from "../../../shared/domain/verdict.ts";
import { toPlain } from "../../../shared/reading/text/plain.ts";
import { MOST_CLOSED } from "./close.tsx";
import { FilterSelect } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, Chips, Done, legible, PostForm, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

const CODES_SHOWN = 3;

function Filters({ query }: { query: ItemQuery }): VNode {
  const { say, term } = useVisit();
  const choice = (name: "tier" | "topic" | "code", all: string, options: readonly string[]): VNode => (
    <FilterSelect name={name} value={query[name]} label={all} any={all} options={options} show={term} />
  );
  return (
    <form action="/review" class="filters">
      {(["queue", "ticket", "profile"] as const).map(
        (name) => query[name] && <input key={name} type="hidden" name={name} value={query[name]} />,
      )}
      {choice("tier", say("queue.any_risk"), Tier.options)}
      {choice("topic", say("queue.any_topic"), Topic.options)}
      {choice("code", say("queue.any_issue"), Object.keys(ISSUE_CODES))}
      <button type="submit">{say("queue.filter")}</button>
    </form>
  );
}

function Row({ item, query }: { item: ReviewItem; query: ItemQuery }): VNode {
  const { say, term } = useVisit();
  const { id, ticket_id, excerpt, codes, decision, score, tier, due_at, profile } = item;
  return (
    <li>
      <label class="pick">
        <input
          type="checkbox"
          name={id}
          value={item.turn}
          aria-label={say("queue.tick", { ticket: ticket_id ?? id })}
        />
      </label>
      <a class="row" href={linkTo(`/items/${id}`, query)}>
        <span class="what">
          <span class="ticket">
            {legible(ticket_id ?? id.slice(0, 12))}
            <span class={`risk ${tier}`}>{say("item.risk", { tier, tier_name: term(tier) })}</span>
            {profile !== "default" && <span class="risk">{profile}</span>}
          </span>
          <span class="excerpt">{legible(toPlain(excerpt).text)}</span>
        </span>
        <Chips
          names={[
            ...codes.slice(0, CODES_SHOWN).map(term),
            ...(codes.length > CODES_SHOWN ? [`+${codes.length - CODES_SHOWN}`] : []),
          ]}
        />
        <span class="decision">
          <Badge kind={decision} /> <span class="figure">{score}</span>
        </span>
        <span class={Date.parse(due_at) < Date.now() ? "due late" : "due"}>
          {say("item.due")} <When time={due_at} />
        </span>
      </a>
    </li>
  );
}

function History({ results }: { results: Result[] }): VNode {
  const { say, term } = useVisit();
  return (
    <Card title={say("queue.all_checks_of_ticket")}>
      <ul class="plain">
        {results.map((result) => {
          const id = isVerdict(result) ? result.check_id : result.validation_id;
          return (
            <li key={id}>
              <Badge kind={result.decision} /> <a href={linkTo(`/items/${id}`)}>{id.slice(0, 12)}</a>{" "}
              {result.review && term(result.review.outcome)}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}

interface QueueProps {
  query: ItemQuery;
  total: number;
  items: ReviewItem[];
  history: Result[];
  done?: string;
  /** How many items have just been closed at once. */
  closed?: number;
}

export function QueuePage({ query, total, items, history, done, closed }: QueueProps): VNode {
  const { say, term } = useVisit();
  const { queue, ticket, offset, limit } = query;
  const title = [queue && term(queue), ticket && say("queue.ticket", { ticket })].filter(Boolean).join(": ");
  const isFiltered = Boolean(ticket || query.tier || query.topic || query.code || query.profile);
  return (
    <Layout title={title} current={queue} search={ticket}>
      <Done outcome={done} />
      {closed !== undefined && (
        <p class="notice" role="status">
          {say("close.done", { closed })}
        </p>
      )}
      <header class="head">
        <h1>
          {title} <span class="total">{total}</span>
        </h1>
        <Filters query={query} />
      </header>
      {items.length > 0 ? (
        <PostForm action={linkTo("/close", query)} class="list">
          <ol class="rows">
            {items.map((item) => (
              <Row key={item.id} item={item} query={query} />
            ))}
          </ol>
          <p class="line">
            <button type="submit">{say("close.ticked")}</button>
            <button type="submit" name="all" value="yes" class="link">
              {total > MOST_CLOSED ? say("close.first", { count: MOST_CLOSED }) : say("close.all", { count: total })}
            </button>
          </p>
        </PostForm>
      ) : (
        <p class="empty">{isFiltered ? say("queue.no_open_item") : say("queue.nothing_is_waiting")}</p>
      )}
      <footer class="pager">
        {items.length > 0 && (
          <span class="keys">
            <kbd>J</kbd> <kbd>K</kbd> {say("queue.move")} <kbd>↵</kbd> {say("queue.open")}
          </span>
        )}
        {offset > 0 && (
          <a href={linkTo("", { ...query, offset: Math.max(0, offset - limit) })}>← {say("queue.sooner")}</a>
        )}
        {offset + limit < total && (
          <a href={linkTo("", { ...query, offset: offset + limit })}>{say("queue.later")} →</a>
        )}
      </footer>
      {history.length > 0 && <History results={history} />}
    </Layout>
  );
}
