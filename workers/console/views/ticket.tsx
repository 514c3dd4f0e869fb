import type { VNode } from "preact";
import { leavesOf } from "../../../shared/basics/json.ts";
import type { Stored } from "../../../shared/domain/stage-outputs.ts";
import { type Ticket, ticketOf } from "../../../shared/reading/ticket/ticket.ts";
import { Letter } from "./letter.tsx";
import { Card, legible } from "./parts.tsx";
import { useVisit } from "./visit.ts";

const storedTicket = ({ request, loaded }: Stored): Ticket => ticketOf({ draft_reply: "", ...request }, loaded);

export function Fields({ data }: { data: unknown }): VNode {
  return (
    <dl class="fields">
      {leavesOf(data).map(({ path, value }) => (
        <>
          <dt>{legible(path.join("."))}</dt>
          <dd>{legible(String(value))}</dd>
        </>
      ))}
    </dl>
  );
}

export function Conversation(stored: Stored): VNode {
  const { say, term } = useVisit();
  const { message, history } = storedTicket(stored);
  return (
    <Card title={term("customer")} aside={stored.request?.channel}>
      {history.length > 0 && (
        <details>
          <summary>
            {say("ticket.earlier_messages")} ({history.length})
          </summary>
          {history.map(({ role, text, at }) => (
            <div key={text} class={`turn ${role}`}>
              <small>
                {term(role)} {at}
              </small>
              <Letter text={text} />
            </div>
          ))}
        </details>
      )}
      {message ? <Letter text={message} /> : <p class="quiet">{say("ticket.no_message")}</p>}
    </Card>
  );
}

/** What the reply could rest on: the context and the sources. */
export function Evidence({ isOpen, ...stored }: Stored & { isOpen?: boolean }): VNode | null {
  const { say } = useVisit();
  const { context, sources } = storedTicket(stored);
  const facts = { ...context, actions: stored.request?.actions };
  if (leavesOf(facts).length + sources.length === 0) return null;
  return (
    <Card title={say("ticket.context_and_sources")}>
      <Fields data={facts} />
      {sources.map(({ source_id, title, text, url, deprecated, internal }) => (
        <details key={source_id} open={isOpen}>
          <summary>
            {legible(title ?? source_id)} {deprecated && <span class="chip">{say("ticket.deprecated")}</span>}
            {internal && <span class="chip">{say("ticket.internal")}</span>}
          </summary>
          <p class="text source">{legible([text, url].filter(Boolean).join("\n"))}</p>
        </details>
      ))}
    </Card>
  );
}
