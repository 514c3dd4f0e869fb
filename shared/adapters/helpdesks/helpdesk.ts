import type { Row } from "../../files/row.ts";
/** One article of a help centre. */
export interface HelpArticle {
  /** Unique in the help centre, and fit for a file's name. */
  name: string;
  title: string;
  url?: string;
  internal?: boolean;
  body: string;
  isHtml: boolean;
}

/** One page of tickets. Each is fetched only when it is asked for. */
export interface TicketPage {
  tickets: { id: string; checks(): Promise<Row[]> }[];
  /** Where the next page starts. Undefined after the last. */
  next: string | undefined;
}

/** What an import reads of a helpdesk. Each method throws an InputError that says what to do. */
export interface Helpdesk {
  /** The tickets that changed since a time. `cursor` is an earlier page's `next`. */
  tickets(since_ms: number, cursor: string | undefined): Promise<TicketPage>;
  /** The published articles. */
  articles(): AsyncGenerator<HelpArticle>;
  /** The saved replies, in a shape that a knowledge base reads. */
  macros(): Promise<object[]>;
}

export const fileNameOf = (...parts: (string | number)[]): string =>
  parts
    .join("-")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 80)
    .replace(/^-|-$/g, "")
    .toWellFormed();
