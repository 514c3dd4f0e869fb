import { valueAt } from "../../basics/json.ts";
import type { TicketRef } from "../../domain/policy.ts";
import type { Items } from "../../domain/ports/items.ts";
import type { CallersJobs } from "../../domain/ports/queues.ts";
import type { Tickets } from "../../domain/ports/records.ts";
import { caselessKey, keyAsSpelled, ticketKey } from "../../domain/ticket-key.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { createErasures } from "./erasures.ts";
import type { OwnHistory } from "./own-history.ts";
import { orUnavailable, scriptsOn } from "./script.ts";
import { ERASE } from "./ticket-scripts.ts";

const PART = 200;

/** Format 1 kept the space around an id, and a hash cannot be searched. So an erase also tries the usual spaces. */
const PADDINGS = ["", " ", "  ", "\t", "\n", "\r", "\r\n", "\u00a0"];

export function createTickets(
  connections: Connections,
  config: Config,
  items: Pick<Items, "list">,
  jobs: CallersJobs,
  own: OwnHistory,
): Tickets {
  const erasures = createErasures(connections, config, own, jobs);
  const erase = scriptsOn(connections, config)<[string[], string[]]>("erase", ERASE);
  const listed = (key: string): Promise<string[]> =>
    orUnavailable(connections.store.lrange(`${connections.prefix}:ticket:${key}`, 0, -1));

  /** This set holds the keys of the tickets that share a caseless key. */
  const spellingsOf = (ticket: TicketRef): string => `${connections.prefix}:spellings:${caselessKey(ticket)}`;

  /** While the database is down, work goes on with what Redis holds. */
  const archivedUnder = (keys: string[]): Promise<string[]> =>
    own
      .ifAny()
      .then((history) => history?.idsOf(keys) ?? [])
      .catch(() => []);

  async function eraseUnder(key: string, ids: string[]): Promise<string[]> {
    const erased: string[] = [];
    for (let from = 0; from < ids.length; from += PART) {
      const [gone, jobIds] = await erase({ ticket: key, ids: ids.slice(from, from + PART) });
      if (jobIds.length > 0) await jobs.forgetCallersJobs(jobIds);
      erased.push(...gone);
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
      const inRedis = (await Promise.all(Array.from(keys, listed))).flat();
      return [...new Set([...(await archivedUnder([...keys])), ...inRedis])];
    },
    async erase(ticket) {
      // Jobs go first, so that one which is taken meanwhile is found as a record.
      const waitingJobs = await jobs.removeWaitingCallersJobs((request) => isRequestOf(ticket, request));
      const bare = ticket.id.trim();
      // An item can stay open for longer than its ticket's list is kept.
      const found = await items.list({ ticket: bare, offset: 0, limit: Number.POSITIVE_INFINITY });
      const open = found.items.filter(({ ticket_id }) => ticket_id?.trim() === bare);
      const spellings = new Set([
        ticket.id,
        ...open.map(({ ticket_id }) => ticket_id as string),
        ...PADDINGS.flatMap((before) => PADDINGS.map((after) => before + bare + after)),
      ]);
      const keys = Array.from(spellings, (id) => keyAsSpelled({ ...ticket, id }));
      // The copies are counted first, since an archiver may erase them as soon as the erasure is noted.
      const erased = await archivedUnder(keys);
      // It is noted before, so that no copy is restored, and again after, for the copies that were made meanwhile.
      await erasures.note(keys);
      for (const key of keys)
        erased.push(...(await eraseUnder(key, [...(await listed(key)), ...open.map(({ id }) => id)])));
      await orUnavailable(connections.store.srem(spellingsOf(ticket), ticketKey(ticket)));
      return waitingJobs + new Set([...erased, ...(await erasures.erase(keys))]).size;
    },
    eraseNoted: erasures.eraseNoted,
  };
}
