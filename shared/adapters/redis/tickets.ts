import { hashOf } from "../../basics/hash.ts";
import type { TicketRef } from "../../domain/policy.ts";
import type { Items } from "../../domain/ports/items.ts";
import type { Tickets } from "../../domain/ports/records.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { orUnavailable, scriptsOn } from "./script.ts";
import { ERASE } from "./ticket-scripts.ts";

const PART = 200;

/** A ticket's name in keys. */
export const ticketKey = ({ id, space }: TicketRef): string => hashOf(space === undefined ? id : [space, id]);

export function createTickets(
  connections: Connections,
  config: Config,
  items: Pick<Items, "list">,
  forgetJobs: (jobIds: string[]) => Promise<void>,
): Tickets {
  const erase = scriptsOn(connections, config)<[number, string[]]>("erase", ERASE);
  const idsOf: Tickets["idsOf"] = (ticket) =>
    orUnavailable(connections.store.lrange(`${connections.prefix}:ticket:${ticketKey(ticket)}`, 0, -1));

  return {
    idsOf,
    async erase(ticket) {
      // An item can stay open for longer than its ticket's list is kept.
      const open = await items.list({ ticket: ticket.id, offset: 0, limit: Number.POSITIVE_INFINITY });
      const ids = [
        ...(await idsOf(ticket)),
        ...open.items.filter((item) => item.ticket_id === ticket.id).map(({ id }) => id),
      ];
      let erased = 0;
      for (let from = 0; from < ids.length; from += PART) {
        const [count, jobIds] = await erase({ ticket: ticketKey(ticket), ids: ids.slice(from, from + PART) });
        if (jobIds.length > 0) await forgetJobs(jobIds);
        erased += count;
      }
      return erased;
    },
  };
}
