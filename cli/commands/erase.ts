import { ticketIn } from "../../shared/domain/policy.ts";
import { withStore } from "../with-store.ts";

export const erase = (ticket_id: string, profile?: string): Promise<void> =>
  withStore(async ({ tickets, archive }, config, history) => {
    const erased = await tickets.erase(ticketIn(config, ticket_id, profile));
    const { binding } = await archive.state();
    if (binding && binding.id !== (await history?.identity()))
      console.log(`Records erased from Redis: ${erased}. The archiver will erase the ticket from the history.`);
    else console.log(erased > 0 ? `Records erased: ${erased}.` : "Nothing is stored for that ticket.");
  });
