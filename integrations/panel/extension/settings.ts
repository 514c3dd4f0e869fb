import * as z from "zod/mini";
import { WHEN_UNREACHABLE } from "../core/helpdesk.ts";

/** The parts of a helpdesk's page, each found by a CSS selector. */
export const REQUIRED_PARTS = ["box", "send", "thread"] as const;
export const OPTIONAL_PARTS = ["replies", "notes", "note", "ticket", "customer", "author", "attachments"] as const;
export type Part = (typeof REQUIRED_PARTS)[number] | (typeof OPTIONAL_PARTS)[number];

const text = z._default(z.string(), "");

export const Site = z.object({
  /** An origin, such as https://help.example.com. */
  address: text,
  box: text,
  send: text,
  thread: text,
  replies: text,
  notes: text,
  note: text,
  ticket: text,
  customer: text,
  author: text,
  attachments: text,
  shortcuts: text,
  newest_first: z._default(z.boolean(), false),
});
export type Site = z.infer<typeof Site>;

/** What a lead sets, and the file that is handed to agents. */
export const Settings = z.object({
  address: z.string(),
  key: z.string(),
  when_unreachable: z._default(z.enum(WHEN_UNREACHABLE), "confirm"),
  language: z._default(z.enum(["auto", "en", "ru"]), "auto"),
  sites: z.array(Site),
});
export type Settings = z.infer<typeof Settings>;

export async function loadSettings(): Promise<Settings> {
  const { settings } = await chrome.storage.local.get("settings");
  return Settings.parse(settings ?? { address: "", key: "", sites: [] });
}

/** The one origin that a site's permission covers. With no port, a pattern would cover every port. */
export function patternOf({ address }: Site): string {
  const { protocol, hostname, port } = new URL(address);
  return `${protocol}//${hostname}:${port || (protocol === "https:" ? 443 : 80)}/*`;
}
