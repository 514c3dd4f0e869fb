import { withStore } from "../with-store.ts";

export const erase = (ticket_id: string): Promise<void> =>
  withStore(async ({ tickets }) => {
    const erased = await tickets.erase(ticket_id);
    console.log(erased > 0 ? `Records erased: ${erased}.` : "Nothing is stored for that ticket.");
  });
