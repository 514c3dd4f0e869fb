import type { VNode } from "preact";
import { dayOf } from "../../../shared/basics/time.ts";
import type { LogEntry } from "../../../shared/domain/log-entry.ts";
import type { Texts } from "../../../shared/domain/ports/audit-log.ts";
import type { CountedQuery } from "../../../shared/evaluation/counted-checks.ts";
import { isMessageKey } from "../../../shared/messages/catalog.ts";
import { toPlain } from "../../../shared/reading/text/plain.ts";
import { Layout } from "./layout.tsx";
import { Badge, Chips, legible, When } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

export interface ListedCheck {
  entry: LogEntry;
  /** Undefined once their retention has ended. */
  texts: Texts | undefined;
}

const EXCERPT = 600;

export function CheckList({ checks }: { checks: ListedCheck[] }): VNode {
  const { say, term } = useVisit();
  return (
    <ol class="rows">
      {checks.map(({ entry: { check_id, decision, score, issue_codes, at }, texts }) => (
        <li key={check_id}>
          <a class="row" href={texts && linkTo(`/items/${check_id}`)}>
            <span class="what">
              <span class="ticket">{legible(texts?.verdict.ticket_id ?? check_id.slice(0, 12))}</span>
              <span class="excerpt">
                {texts
                  ? legible(toPlain(texts.stored.request?.draft_reply?.slice(0, EXCERPT) ?? "").text)
                  : say("checks.texts_expired")}
              </span>
            </span>
            <Chips names={[...new Set(issue_codes)].map(term)} />
            <span class="decision">
              <Badge kind={decision} /> <span class="figure">{score}</span>
            </span>
            <span class="due">
              <When time={at} />
            </span>
          </a>
        </li>
      ))}
    </ol>
  );
}

interface ChecksProps {
  query: CountedQuery;
  checks: ListedCheck[];
  next: number | undefined;
}

/** The checks behind one figure. */
export function ChecksPage({ query, checks, next }: ChecksProps): VNode {
  const { say, term } = useVisit();
  const [kind, first = "", ...rest] = query.count.split(",")[0]?.split(":") ?? [];
  const key = `checks.of.${kind}`;
  const title = say(isMessageKey(key) ? key : "checks.of.cases", { code: term(first), given: term(rest[0] ?? "") });
  const days = [query.from, query.to].map(dayOf).join(" – ");
  return (
    <Layout title={title} current="quality">
      <header class="head">
        <h1>{title}</h1>
        <p class="facts">
          <span>{days}</span>
          {query.profile && <span>{query.profile}</span>}
        </p>
      </header>
      {checks.length > 0 ? (
        <CheckList checks={checks} />
      ) : (
        <p class="empty">{next ? say("checks.none_so_far") : say("checks.none")}</p>
      )}
      <footer class="pager">
        {next && <a href={linkTo("/checks", {}, { ...query, skip: next })}>{say("checks.older")} →</a>}
      </footer>
    </Layout>
  );
}
