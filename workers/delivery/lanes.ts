import { hashOf } from "../../shared/basics/hash.ts";
import type { Outbox } from "../../shared/domain/ports/outbox.ts";
import { DELIVERY } from "../../shared/domain/topology.ts";

/** The way to one receiver. What is slow or limited in one lane holds up no other. */
export interface Lane {
  name: string;
  /** The least time between two messages, for the whole fleet. */
  gap_ms?: number;
}

/** The name is a hash, since an address may be a secret. */
export const laneTo = (address: unknown, gap_ms?: number): Lane => ({ name: hashOf(address).slice(0, 16), gap_ms });

/** Deliveries come due a little late, so those that wait for a turn are set further apart than the gap. */
const LEEWAY_MS = 250;

/** Makes the function that sends a delivery when its lane has room. Otherwise it puts the delivery off, and gives undefined. */
export function createLanes(
  outbox: Pick<Outbox, "takeTurn" | "putOff">,
): <T>(id: string, lane: Lane, send: () => Promise<T>) => Promise<T | undefined> {
  /** When each open request of a lane began, by its delivery's id and the oldest first. */
  const open = new Map<string, Map<string, number>>();
  return async (id, { name, gap_ms }, send) => {
    if (gap_ms && !(await outbox.takeTurn(name, gap_ms)))
      return void (await outbox.putOff(id, name, gap_ms + LEEWAY_MS));
    const requests = open.get(name) ?? new Map<string, number>();
    if (requests.size >= DELIVERY.per_receiver) {
      // They come back at about the rate at which the receiver answers.
      const [oldest = 0] = requests.values();
      return void (await outbox.putOff(id, name, (Date.now() - oldest) / requests.size));
    }
    open.set(name, requests.set(id, Date.now()));
    return send().finally(() => requests.delete(id));
  };
}
