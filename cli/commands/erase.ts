import { ticketIn } from "../../shared/domain/policy.ts";
import { withStore } from "../with-store.ts";

export const erase = (ticket_id: string, profile?: string): Promise<void> =>
  withStore(async ({ tickets }, config) => {
    const erased = await tickets.erase(ticketIn(config, ticket_id, profile));
    console.log(erased > 0 ? `Records erased: ${erased}.` : "Nothing is stored for that ticket.");
  });
