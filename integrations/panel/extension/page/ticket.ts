import type { Turn } from "../../../../shared/domain/check-request.ts";
import { isBlank, type Ticket } from "../../core/helpdesk.ts";
import type { Site } from "../settings.ts";
import { textIn } from "./box.ts";

const LONGEST_NAME = 200;

const all = (selector: string): Element[] => (selector ? [...document.querySelectorAll(selector)] : []);

const isVisible = (element: Element): boolean => element.checkVisibility();

/** A single-page app hides its other tickets. A plain page may hide its only thread behind a tab. */
export function shown(selector: string): Element[] {
  const found = all(selector);
  return found.some(isVisible) ? found.filter(isVisible) : found;
}

function nameAt(selector: string): string | undefined {
  const [element] = shown(selector);
  return (element && textIn(element).trim().slice(0, LONGEST_NAME)) || undefined;
}

/** The parts of the page's address that can name a ticket. Long values are left out, as they may be session tokens. */
function placeOf({ pathname, search, hash }: Location): string {
  const ids = [...new URLSearchParams(search)].filter(([, value]) => /^(?=.*\d)[\w-]{1,20}$/.test(value));
  const route = /[\d/]/.test(hash) ? hash.split("?")[0] : "";
  return `${pathname}${ids.length > 0 ? `?${new URLSearchParams(ids)}` : ""}${route}`.slice(0, LONGEST_NAME);
}

/** An address with no number, such as /tickets/new, is shared by many tickets, whose drafts must not replace each other. */
export function ticketIdOf(site: Site): string | undefined {
  const place = placeOf(location);
  return nameAt(site.ticket)?.replace(/^[#№]\s*/, "") ?? (/\d/.test(place) ? location.host + place : undefined);
}

export const ticketKeyOf = (site: Site): string => ticketIdOf(site) ?? placeOf(location);

/** A styled checkbox is often hidden itself, so its surroundings say whether it is on screen. */
export const isNote = (site: Site): boolean =>
  all(site.note).some((element) => isVisible((element.matches("input, option") && element.parentElement) || element));

function historyOf({ thread, replies, notes, newest_first }: Site): Turn[] {
  const messages = shown([thread, replies, notes].filter(Boolean).join(", "));
  const roleOf = (message: Element): Turn["role"] =>
    notes && message.matches(notes) ? "note" : replies && message.matches(replies) ? "agent" : "customer";
  const turns = messages
    .filter((message) => !messages.some((other) => other !== message && other.contains(message)))
    .map((message) => ({ role: roleOf(message), text: textIn(message) }))
    .filter(({ text }) => !isBlank(text));
  return newest_first ? turns.reverse() : turns;
}

const fileNamesAt = (element: Element): string[] =>
  element instanceof HTMLInputElement && element.files
    ? [...element.files].map(({ name }) => name)
    : [textIn(element).trim() || "file"];

export function ticketOf(site: Site): Ticket {
  const customer = shown(site.customer).map(textIn).join("\n");
  const files = all(site.attachments).filter((element) => element.matches("input") || isVisible(element));
  return {
    ticket_id: ticketIdOf(site),
    history: historyOf(site),
    customer_context: isBlank(customer) ? undefined : { customer },
    author: nameAt(site.author),
    attachments: site.attachments
      ? files.flatMap(fileNamesAt).map((name) => ({ name: name.slice(0, LONGEST_NAME) }))
      : undefined,
    channel: location.host,
  };
}
