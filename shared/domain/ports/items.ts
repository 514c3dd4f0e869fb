import type { Labels } from "../log-entry.ts";
import type { ItemQuery, QueueCounts, ReviewItem } from "../review.ts";
import type { Review } from "../review-outcome.ts";

export interface Decided {
  review: Review;
  labels: Labels;
  approved_text?: string;
  /** An escalation: the item as it goes on, and the deliveries for now and for its closing. */
  moved?: { item: ReviewItem; onOpen: string[]; onClose: string[] };
}

/** The open review items. */
export interface Items {
  /** In the order in which they are due. A search puts the very ticket that it names first. */
  list(query: ItemQuery): Promise<{ total: number; items: ReviewItem[] }>;
  /** The item that follows this one in that order, or else the first. This one may have closed. */
  after(item: ReviewItem | null, query: ItemQuery): Promise<ReviewItem | undefined>;
  counts(): Promise<QueueCounts>;
  /** False when someone else has acted on the item since it was read, or it has closed. */
  decide(item: ReviewItem, decided: Decided): Promise<boolean>;
}
