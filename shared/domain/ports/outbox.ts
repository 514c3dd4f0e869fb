import { z } from "zod";
import { EVENTS } from "../destination.ts";

export const Delivery = z.object({
  id: z.string().describe("RECORD-EVENT-TARGET. It is the webhook-id of every try."),
  record_id: z.string(),
  event: z.enum(EVENTS),
  target: z.string().describe("callback, or a destination's name."),
  at: z.number().describe("When the event happened, in milliseconds since the epoch."),
  since: z.number().describe("When this run of tries began."),
  attempts: z.int(),
  failure: z.string().optional(),
});
export type Delivery = z.infer<typeof Delivery>;

/** How a try ended: with no failure, with a time for the next one, or dead. */
export type Settlement = { failure?: string; retry_at?: number };

export interface Outbox {
  /** The ids whose time has come. Each comes due again after the lease, unless it is settled. */
  takeDue(most: number, lease_ms: number): Promise<string[]>;
  /** Undefined, and off the outbox, when it is settled or its record is gone. */
  begin(id: string): Promise<Delivery | undefined>;
  /** True when the lane has had no turn for `gap_ms`. It then counts as having one now. */
  takeTurn(lane: string, gap_ms: number): Promise<boolean>;
  /** Makes the delivery due `spacing_ms` after the last one that was put off in its lane, and a second from now at the soonest. This counts as no try. */
  putOff(id: string, lane: string, spacing_ms: number): Promise<void>;
  settle(delivery: Delivery, settlement: Settlement): Promise<void>;
  /** The newest first. */
  dead(offset: number, limit: number): Promise<{ total: number; deliveries: Delivery[] }>;
  /** Of the last ones in the outbox, those that have failed and will be tried again. */
  failing(most: number): Promise<Delivery[]>;
  /** Puts one dead delivery, or all, back in the outbox. Gives how many. */
  replay(id?: string): Promise<number>;
  /** Takes one dead delivery, or all, off the list for good. Gives how many. */
  drop(id?: string): Promise<number>;
  sizes(): Promise<{ waiting: number; dead: number }>;
}
