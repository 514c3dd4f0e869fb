import type { Items } from "../../domain/ports/items.ts";
import { type ItemQuery, REVIEW_QUEUES, type ReviewItem } from "../../domain/review.ts";
import type { Config } from "../../policy/config.ts";
import { flatLabels } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { COUNT_ITEMS, DECIDE, LIST_ITEMS } from "./item-scripts.ts";
import { asJson, orUnavailable, scriptsOn } from "./script.ts";

/** What the scripts need to know of an item. */
export const listingOf = ({ queues, turn, due_at }: ReviewItem, onClose: string[]): object => ({
  queues: queues.join(),
  turn,
  due: Date.parse(due_at),
  on_close: onClose.join(),
});

/** A filter reads the queue in parts of this size, so that it never holds Redis for long. */
const PART = 2000;

function fits(item: ReviewItem, { ticket, tier, topic, code, profile }: ItemQuery): boolean {
  return (
    (!ticket || Boolean(item.ticket_id?.toLowerCase().includes(ticket.trim().toLowerCase()))) &&
    (!tier || item.tier === tier) &&
    (!topic || item.topic === topic) &&
    (!code || item.codes.includes(code)) &&
    (!profile || item.profile === profile)
  );
}

/** Items sort by this text. */
const placeOf = ({ ticket_id, due_at, id }: ReviewItem, { ticket }: ItemQuery): string =>
  `${ticket && ticket_id?.trim().toLowerCase() === ticket.trim().toLowerCase() ? 0 : 1}${due_at}${id}`;

const isFiltered = ({ queue: _queue, offset: _offset, limit: _limit, ...filters }: ItemQuery): boolean =>
  Object.values(filters).some(Boolean);

export function createItems(connections: Connections, config: Config): Items {
  const script = scriptsOn(connections, config);
  const listItems = script<[number, string[]]>("listItems", LIST_ITEMS);
  const countItems = script<[number, number][]>("countItems", COUNT_ITEMS);
  const decide = script<number>("decide", DECIDE);

  async function part(queue: string, from: number, count: number): ReturnType<Items["list"]> {
    const [total, items] = await listItems({ queue, from, count });
    return { total, items: items.map((item) => JSON.parse(item)) };
  }

  async function matching(query: ItemQuery): Promise<ReviewItem[]> {
    const found: ReviewItem[] = [];
    for (let from = 0, size = 1; from < size; from += PART) {
      const { total, items } = await part(query.queue ?? "all", from, PART);
      found.push(...items.filter((item) => fits(item, query)));
      size = total;
    }
    return query.ticket ? found.sort((a, b) => (placeOf(a, query) < placeOf(b, query) ? -1 : 1)) : found;
  }

  /** Of a whole queue: its first two items, then all that are due together with this one, and the one after them. */
  async function around({ due_at }: ReviewItem, queue: string): Promise<ReviewItem[]> {
    const dueBy = (time: number): Promise<number> =>
      orUnavailable(connections.store.zcount(`${connections.prefix}:queue:${queue}`, "-inf", time));
    const [from, to] = await Promise.all([dueBy(Date.parse(due_at) - 1), dueBy(Date.parse(due_at))]);
    const parts = await Promise.all([part(queue, 0, 2), part(queue, from, Math.min(PART, to - from + 1))]);
    return parts.flatMap(({ items }) => items);
  }

  async function list(query: ItemQuery): ReturnType<Items["list"]> {
    const { queue = "all", offset, limit } = query;
    if (!isFiltered(query)) return part(queue, offset, limit);
    const found = await matching(query);
    return { total: found.length, items: found.slice(offset, offset + limit) };
  }

  return {
    list,

    async after(item, query) {
      if (!item) return (await list({ ...query, offset: 0, limit: 1 })).items[0];
      const near = await (isFiltered(query) ? matching(query) : around(item, query.queue ?? "all"));
      const others = near.filter(({ id }) => id !== item.id);
      return others.find((other) => placeOf(other, query) > placeOf(item, query)) ?? others[0];
    },

    async counts() {
      const counts = await countItems({ queues: REVIEW_QUEUES });
      return Object.fromEntries(counts.map(([open, overdue], i) => [REVIEW_QUEUES[i], { open, overdue }]));
    },

    async decide({ id, turn }, { review, labels, approved_text, moved }) {
      const terms = {
        id,
        turn,
        moved: moved && { ...listingOf(moved.item, moved.onClose), on_open: moved.onOpen.join() },
      };
      return (
        (await decide(terms, asJson({ labels: flatLabels(labels), review, approved_text, item: moved?.item }))) === 1
      );
    },
  };
}
