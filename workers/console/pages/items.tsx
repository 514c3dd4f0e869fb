import { inputReader } from "../../../shared/domain/read-input.ts";
import { Refusal, refusalFor } from "../../../shared/domain/refusal.ts";
import { ItemQuery, REVIEW_QUEUES, ReviewAction, type ReviewItem } from "../../../shared/domain/review.ts";
import type { ItemDetails } from "../item-actions.ts";
import type { Services } from "../services.ts";
import { ItemPage } from "../views/item.tsx";
import { QueuePage } from "../views/queue.tsx";
import { linkTo } from "../views/visit.ts";
import type { Form, Site } from "./site.ts";

const readQuery = inputReader(ItemQuery, "invalid_request");
const readAction = inputReader(ReviewAction, "invalid_request");

/** A browser sends line breaks as CRLF, and cannot hold some characters. A text that differs from the draft in nothing else is the draft. */
function actionOf(
  { action, text, question, team, reason, qa_score, turn }: Form,
  { request }: ItemDetails,
): ReviewAction {
  const withLf = (lines = ""): string => lines.replace(/\r\n?/g, "\n");
  const isChanged =
    text !== undefined && withLf(text) !== withLf(request?.draft_reply).replaceAll("\0", "\ufffd").toWellFormed();
  if (isChanged && (action === "approve" || action === "use_revision"))
    throw new Refusal(
      422,
      "unsaved_edit",
      "You have changed the text. Press “Check and approve”, or open the page again to drop the change.",
    );
  const isUntouched = action === "edit" && text !== undefined && !isChanged;
  const written = { edit: withLf(text) || " ", ask_customer: withLf(question).trim() }[action as string];
  return readAction({
    team,
    reason,
    qa_score,
    turn,
    ...(isUntouched ? { action: "approve" } : { action, text: written }),
  });
}

export function addItemPages(site: Site, { items, actions, historyOf }: Services): void {
  /** The item after this one in the reviewer's list, so that a skipped one is not met again before the list ends. */
  async function nextAfter(item: ReviewItem | null, query: ItemQuery): Promise<string | undefined> {
    const listed = await items.list({ ...query, queue: query.queue ?? item?.queues[0], offset: 0, limit: 200 });
    const others = listed.items.filter(({ id }) => id !== item?.id);
    return (others.find(({ due_at, id }) => item && due_at + id > item.due_at + item.id) ?? others[0])?.id;
  }

  for (const path of ["", "/"])
    site.for("reviewer", "GET", path, async ({ form }) => {
      const query = readQuery(form);
      if (!query.queue && !query.ticket) {
        const counts = await items.counts();
        query.queue = REVIEW_QUEUES.find((queue) => counts[queue].open > 0) ?? "operator";
      }
      const [listed, history] = await Promise.all([
        items.list(query),
        query.ticket ? historyOf(query.ticket.trim(), query.profile || undefined) : [],
      ]);
      return { page: <QueuePage query={query} {...listed} history={history} done={form.done} /> };
    });

  site.for("reviewer", "GET", "/items/:id", async ({ id, form }) => {
    const query = readQuery(form);
    const details = await actions.open(id);
    return {
      page: (
        <ItemPage
          id={id}
          details={details}
          query={query}
          next={await nextAfter(details.item, query)}
          done={form.done}
        />
      ),
    };
  });

  site.for("reviewer", "POST", "/items/:id", async ({ id, form, query: given, user }) => {
    const query = readQuery(given);
    const details = await actions.open(id);
    try {
      const { review } = await actions.act(id, actionOf(form, details), user);
      const next = await nextAfter(details.item, query);
      const view = { ...query, queue: query.queue ?? details.item?.queues[0], offset: 0 };
      return { redirect: linkTo(next ? `/items/${next}` : "", view, { done: review?.outcome }) };
    } catch (error) {
      const refusal = refusalFor(error);
      if (refusal.status === 500) throw error;
      // What the reviewer typed comes back with the refusal, so that nothing is lost.
      const now = await actions.open(id);
      const page = (
        <ItemPage
          id={id}
          details={now}
          query={query}
          next={await nextAfter(details.item, query)}
          refusal={refusal}
          typed={form}
        />
      );
      return { status: refusal.status, page };
    }
  });

  site.for("reviewer", "POST", "/items/:id/false-alarm", async ({ id, form, query }) => {
    const index = Number(form.mark ?? form.unmark);
    await actions.markFalseAlarm(id, index, form.mark !== undefined);
    return { redirect: `${linkTo(`/items/${id}`, readQuery(query))}#issue-${index}` };
  });
}
