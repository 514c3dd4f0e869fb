import { inputReader } from "../../../shared/domain/read-input.ts";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { ItemQuery, type ReviewItem } from "../../../shared/domain/review.ts";
import type { Unconfirmed } from "../approval.ts";
import type { Services } from "../services.ts";
import type { Attempt } from "../views/attempt.tsx";
import { ItemPage } from "../views/item.tsx";
import { linkTo } from "../views/visit.ts";
import type { Form } from "./forms.ts";
import { actionOf, fingerprintOf, pressedIn } from "./item-form.ts";
import { refusalToShow, type Site } from "./site.ts";

export const readItemQuery = inputReader(ItemQuery, "invalid_request");

/** The list that the reviewer is working through: their search or queue, or else the item's own queue. */
const listOf = (query: ItemQuery, item: ReviewItem | null): ItemQuery => ({
  ...query,
  queue: query.queue ?? (query.ticket ? undefined : item?.queues[0]),
});

/** What the reviewer typed comes back with a refusal. A text that was checked comes back with its secrets overwritten. */
function attemptOf(form: Form, refusal: Refusal): Attempt {
  const pressed = pressedIn(form);
  const { text: checked, to_confirm } = refusal.more as Partial<Unconfirmed>;
  const byRefusal = { unsaved_edit: "text", unsent_question: "question" }[refusal.code];
  const byButton = { edit: "text", use_revision: checked && "text", ask_customer: "question" }[pressed ?? ""];
  const typed = { ...form, ...(byButton && checked !== undefined && { [byButton]: checked }) };
  // A revision that was refused is now in the editor, and goes on as an edit.
  const again = byButton === "text" ? "edit" : pressed;
  return {
    refusal,
    typed,
    panel: byRefusal ?? (byButton || (pressed === "escalate" ? "team" : undefined)),
    confirmation: to_confirm && [again, fingerprintOf(typed), ...to_confirm].join(" "),
  };
}

export function addItemPages(site: Site, { items, actions }: Services): void {
  site.for("reviewer", "GET", "/items/:id", async ({ id, form }) => {
    const details = await actions.open(id);
    const query = listOf(readItemQuery(form), details.item);
    const next = await items.after(details.item, query);
    return { page: <ItemPage id={id} details={details} query={query} next={next?.id} done={form.done} /> };
  });

  site.for("reviewer", "POST", "/items/:id", async ({ id, form, query: given, user }) => {
    const details = await actions.open(id);
    const query = listOf(readItemQuery(given), details.item);
    try {
      const { review } = await actions.act(id, actionOf(form, details), user);
      const next = await items.after(details.item, query);
      const news = { done: review?.outcome, sent: id };
      return { redirect: linkTo(next ? `/items/${next.id}` : "", { ...query, offset: 0 }, news) };
    } catch (error) {
      const refusal = refusalToShow(error);
      const [now, next] = await Promise.all([actions.open(id), items.after(details.item, query)]);
      const page = <ItemPage id={id} details={now} query={query} next={next?.id} attempt={attemptOf(form, refusal)} />;
      return { status: refusal.status, page };
    }
  });

  site.for("reviewer", "POST", "/items/:id/false-alarm", async ({ id, form, query }) => {
    const index = Number(form.mark ?? form.unmark);
    await actions.markFalseAlarm(id, index, form.mark !== undefined);
    return { redirect: `${linkTo(`/items/${id}`, readItemQuery(query))}#issue-${index}` };
  });
}
