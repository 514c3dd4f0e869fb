import type { VNode } from "preact";
import type { ItemQuery, ReviewItem } from "../../../shared/domain/review.ts";
import { NoteInput } from "./fields.tsx";
import { Layout } from "./layout.tsx";
import { Badge, Card, legible, PostForm } from "./parts.tsx";
import { linkTo, useVisit } from "./visit.ts";

/** At one press. */
export const MOST_CLOSED = 500;

/** Names every item that is about to be closed, so that none which came in later is closed with them. */
export function ClosePage({ items, query }: { items: ReviewItem[]; query: ItemQuery }): VNode {
  const { say } = useVisit();
  const title = say("close.title", { count: items.length });
  return (
    <Layout title={title} current={query.queue} search={query.ticket}>
      <Card title={title}>
        <p>{items.length > 0 ? say("close.hint") : say("close.none_ticked")}</p>
        <PostForm action={linkTo("/close", query)} class="line">
          {items.map(({ id, turn }) => (
            <input key={id} type="hidden" name={id} value={turn} />
          ))}
          {items.length > 0 && (
            <>
              <NoteInput name="reason" maxlength={2000} label={say("actions.note")} />
              <button type="submit" name="confirm" value="yes" class="danger">
                {say("close.confirm", { count: items.length })}
              </button>
            </>
          )}
          <a href={linkTo("", query)}>{say("close.cancel")}</a>
        </PostForm>
        <ul class="plain">
          {items.map(({ id, ticket_id, decision, excerpt }) => (
            <li key={id} class="excerpt">
              <Badge kind={decision} /> <strong>{legible(ticket_id ?? id.slice(0, 12))}</strong> {legible(excerpt)}
            </li>
          ))}
        </ul>
      </Card>
    </Layout>
  );
}
