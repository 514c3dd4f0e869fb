import { once } from "../../basics/once.ts";
import { findInData } from "../sensitive/find.ts";
import { scrubber } from "../sensitive/scrub.ts";
import type { Ticket } from "./ticket.ts";

const LONGEST_QUOTE = 1000;
const SHORTEST_QUOTE = 40;
/** The characters that all the quotes of one kind in a verdict share. */
const ROOM = 100_000;

/**
 * Makes the function that cuts a ticket's quotes to their share of a verdict, when there are `count` of them. Secrets
 * are overwritten before a cut, since the rest of one could no longer be found.
 */
export function quoteCutter(ticket: Ticket, count: number): (quote: string) => string {
  const longest = Math.max(SHORTEST_QUOTE, Math.min(LONGEST_QUOTE, Math.floor(ROOM / count)));
  const scrub = once(() => scrubber(findInData(ticket)));
  const cut = new Map<string, string>();
  return (quote) => {
    if (quote.length <= longest) return quote;
    if (!cut.has(quote))
      cut.set(
        quote,
        `${scrub()(quote)
          .slice(0, longest - 1)
          .toWellFormed()}…`,
      );
    return cut.get(quote) as string;
  };
}
