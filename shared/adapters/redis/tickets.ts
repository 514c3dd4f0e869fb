import { hashOf } from "../../basics/hash.ts";
import { valueAt } from "../../basics/json.ts";
import type { TicketRef } from "../../domain/policy.ts";
import type { Items } from "../../domain/ports/items.ts";
import type { CallersJobs } from "../../domain/ports/queues.ts";
import type { Tickets } from "../../domain/ports/records.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { orUnavailable, scriptsOn } from "./script.ts";
import { ERASE } from "./ticket-scripts.ts";

const PART = 200;

const keyAsSpelled = ({ id, space }: TicketRef): string => hashOf(space === undefined ? id : [space, id]);

/** A ticket's name in keys. Space around its id does not count. */
export const ticketKey = ({ id, space }: TicketRef): string => keyAsSpelled({ id: id.trim(), space });

/** The set spellings:KEY holds the keys of the tickets whose ids differ from one in lower case only by their capitals. */
export const caselessKey = ({ id, space }: TicketRef): string => ticketKey({ id: id.toLowerCase(), space });

/** Format 1 kept the space around an id, and a hash cannot be searched. So an erase also tries the usual spaces. */
const PADDINGS = ["", " ", "  ", "\t", "\n", "\r", "\r\n", "\u00a0"];

export function createTickets(
  connections: Connections,
  config: Config,
  items: Pick<Items, "list">,
  jobs: CallersJobs,
): Tickets {
  const erase = scriptsOn(connections, config)<[number, string[]]>("erase", ERASE);
  const listed = (key: string): Promise<string[]> =>
    orUnavailable(connections.store.lrange(`${connections.prefix}:ticket:${key}`, 0, -1));

  const spellingsOf = (ticket: TicketRef): string => `${connections.prefix}:spellings:${caselessKey(ticket)}`;

  async function eraseUnder(key: string, ids: string[]): Promise<number> {
    let erased = 0;
    for (let from = 0; from < ids.length; from += PART) {
      const [count, jobIds] = await erase({ ticket: key, ids: ids.slice(from, from + PART) });
      if (jobIds.length > 0) await jobs.forgetCallersJobs(jobIds);
      erased += count;
    }
    return erased;
  }

  const isRequestOf = (ticket: TicketRef, request: unknown): boolean =>
    String(valueAt(request, ["ticket_id"]) ?? "").trim() === ticket.id.trim() &&
    config.profileOrDefault(String(valueAt(request, ["profile"]))).ticket_space === ticket.space;

  return {
    async idsOf(ticket) {
      const known = await orUnavailable(connections.store.smembers(spellingsOf(ticket)));
      // Format 1 noted no spellings, so the usual one is tried too.
      const inCapitals = ticketKey({ ...ticket, id: ticket.id.toUpperCase() });
      const keys = new Set([keyAsSpelled(ticket), caselessKey(ticket), inCapitals, ...known]).add(ticketKey(ticket));
      return (await Promise.all(Array.from(keys, listed))).flat();
    },
    async erase(ticket) {
      // Jobs go first, so that one which is taken meanwhile is found as a record.
      let erased = await jobs.removeWaitingCallersJobs((request) => isRequestOf(ticket, request));
      const bare = ticket.id.trim();
      // An item can stay open for longer than its ticket's list is kept.
      const found = await items.list({ ticket: bare, offset: 0, limit: Number.POSITIVE_INFINITY });
      const open = found.items.filter(({ ticket_id }) => ticket_id?.trim() === bare);
      const spellings = new Set([
        ticket.id,
        ...open.map(({ ticket_id }) => ticket_id as string),
        ...PADDINGS.flatMap((before) => PADDINGS.map((after) => before + bare + after)),
      ]);
      for (const id of spellings) {
        const key = keyAsSpelled({ ...ticket, id });
        erased += await eraseUnder(key, [...(await listed(key)), ...open.map((item) => item.id)]);
      }
      await orUnavailable(connections.store.srem(spellingsOf(ticket), ticketKey(ticket)));
      return erased;
    },
  };
}
