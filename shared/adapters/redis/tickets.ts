import { hashOf } from "../../basics/hash.ts";
import type { Items } from "../../domain/ports/items.ts";
import type { Tickets } from "../../domain/ports/records.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { ERASE } from "./item-scripts.ts";
import { orUnavailable, scriptsOn } from "./script.ts";

const PART = 200;

export function createTickets(
  connections: Connections,
  config: Config,
  items: Pick<Items, "list">,
  forgetJobs: (jobIds: string[]) => Promise<void>,
): Tickets {
  const erase = scriptsOn(connections, config)<[number, string[]]>("erase", ERASE);
  const idsOf: Tickets["idsOf"] = (ticket_id) =>
    orUnavailable(connections.store.lrange(`${connections.prefix}:ticket:${hashOf(ticket_id)}`, 0, -1));

  return {
    idsOf,
    async erase(ticket_id) {
      // An item can stay open for longer than its ticket's list is kept.
      const open = await items.list({ ticket: ticket_id, offset: 0, limit: Number.POSITIVE_INFINITY });
      const ids = [
        ...(await idsOf(ticket_id)),
        ...open.items.filter((item) => item.ticket_id === ticket_id).map(({ id }) => id),
      ];
      let erased = 0;
      for (let from = 0; from < ids.length; from += PART) {
        const [count, jobIds] = await erase({ ticket: hashOf(ticket_id), ids: ids.slice(from, from + PART) });
        if (jobIds.length > 0) await forgetJobs(jobIds);
        erased += count;
      }
      return erased;
    },
  };
}
