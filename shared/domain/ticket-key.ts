import { hashOf } from "../basics/hash.ts";
import type { TicketRef } from "./policy.ts";

export const keyAsSpelled = ({ id, space }: TicketRef): string => hashOf(space === undefined ? id : [space, id]);

/** A ticket's name in Redis and in the history. Space around its id does not count. */
export const ticketKey = ({ id, space }: TicketRef): string => keyAsSpelled({ id: id.trim(), space });

/** The name that tickets share when their ids differ only in letter case. */
export const caselessKey = ({ id, space }: TicketRef): string => ticketKey({ id: id.toLowerCase(), space });
