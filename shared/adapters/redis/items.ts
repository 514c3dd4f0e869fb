import type { Items } from "../../domain/ports/items.ts";
import { type ItemQuery, REVIEW_QUEUES, type ReviewItem } from "../../domain/review.ts";
import type { Config } from "../../policy/config.ts";
import { flatLabels } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { COUNT_ITEMS, DECIDE, LIST_ITEMS } from "./item-scripts.ts";
import { asJson, scriptsOn } from "./script.ts";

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

export function createItems(connections: Connections, config: Config): Items {
  const script = scriptsOn(connections, config);
  const listItems = script<[number, string[]]>("listItems", LIST_ITEMS);
  const countItems = script<[number, number][]>("countItems", COUNT_ITEMS);
  const decide = script<number>("decide", DECIDE);

  async function part(queue: string, from: number, count: number): ReturnType<Items["list"]> {
    const [total, items] = await listItems({ queue, from, count });
    return { total, items: items.map((item) => JSON.parse(item)) };
  }

  return {
    async list(query) {
      const { queue = "all", offset, limit, ...filters } = query;
      if (!Object.values(filters).some(Boolean)) return part(queue, offset, limit);
      const found: ReviewItem[] = [];
      for (let from = 0, size = 1; from < size; from += PART) {
        const { total, items } = await part(queue, from, PART);
        found.push(...items.filter((item) => fits(item, query)));
        size = total;
      }
      return { total: found.length, items: found.slice(offset, offset + limit) };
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
