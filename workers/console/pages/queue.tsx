import { Refusal } from "../../../shared/domain/refusal.ts";
import { REVIEW_QUEUES, type ReviewItem } from "../../../shared/domain/review.ts";
import { isRecordId } from "../../../shared/domain/submission.ts";
import type { Services } from "../services.ts";
import { ClosePage, MOST_CLOSED } from "../views/close.tsx";
import { QueuePage } from "../views/queue.tsx";
import { linkTo } from "../views/visit.ts";
import type { Form } from "./forms.ts";
import { countIn } from "./forms.ts";
import { readItemQuery } from "./items.tsx";
import type { Site } from "./site.ts";

/** A ticked item is a field named by its id, which holds the turn at which it was shown. */
const tickedIn = (form: Form): Pick<ReviewItem, "id" | "turn">[] =>
  Object.entries(form).flatMap(([id, turn]) => (isRecordId(id) ? [{ id, turn: Number(turn) }] : []));

export function addQueuePages(site: Site, { items, records, actions, historyOf }: Services): void {
  for (const path of ["", "/"])
    site.for("reviewer", "GET", path, async ({ form }) => {
      const query = readItemQuery(form);
      if (!query.queue && !query.ticket) {
        const counts = await items.counts();
        query.queue = REVIEW_QUEUES.find((queue) => counts[queue].open > 0) ?? "operator";
      }
      const [listed, history] = await Promise.all([
        items.list(query),
        query.ticket ? historyOf(query.ticket.trim(), query.profile || undefined) : [],
      ]);
      return {
        page: <QueuePage query={query} {...listed} history={history} done={form.done} closed={countIn(form.closed)} />,
      };
    });

  site.for("reviewer", "POST", "/close", async ({ form, query: given, user }) => {
    const query = { ...readItemQuery(given), offset: 0 };
    const ticked = tickedIn(form).slice(0, MOST_CLOSED);
    if (!form.confirm) {
      const chosen = form.all
        ? (await items.list({ ...query, limit: MOST_CLOSED })).items
        : (await Promise.all(ticked.map(({ id }) => records.readRecord(id)))).flatMap((record) => record?.item ?? []);
      return { page: <ClosePage items={chosen} query={query} /> };
    }
    let closed = 0;
    for (const { id, turn } of ticked) {
      try {
        await actions.act(id, { action: "close", turn, reason: form.reason?.slice(0, 2000) }, user);
        closed++;
      } catch (error) {
        // Someone else has dealt with that one meanwhile.
        if (!(error instanceof Refusal)) throw error;
      }
    }
    return { redirect: linkTo("", query, { closed: String(closed) }) };
  });
}
