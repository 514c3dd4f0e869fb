import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../shared/basics/time.ts";
import type { ItemQuery, QueueCounts, Stop, User } from "../../../shared/domain/review.ts";
import type { Language, Message, MessageKey } from "../../../shared/messages/catalog.ts";
import { isMessageKey, READER_LANGUAGES, termIn, textOf } from "../../../shared/messages/catalog.ts";

/** What every view knows of the request. */
export interface Visit {
  language: Language;
  csrf: string;
  here: string;
  /** Set when a form was sent after its sign-in had ended: "stop" for the kill switch. */
  undone?: string;
  /** Absent before signing in. */
  signedIn?: { user: User; counts: QueueCounts; unlabelled: number; stop: Stop | undefined; revoked: string[] };
}

export const VisitContext = createContext<Visit>({ language: "en", csrf: "", here: "/review" });

export interface Voice {
  /** The catalog's text in the visitor's language. */
  say(key: MessageKey, values?: Message["values"]): string;
  /** A verdict's text in the visitor's language, or as it was written when the verdict has no message for it. */
  reword(message: Message | undefined, written: string): string;
  term(name: string): string;
  /** "5 min ago", "in 2 hr". */
  when(time: string | number): string;
}

const UNITS = [
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
] as const;
const RELATIVE = new Map(
  READER_LANGUAGES.map((language) => [language, new Intl.RelativeTimeFormat(language, { style: "short" })]),
);

export function useVisit(): Visit & Voice {
  const visit = useContext(VisitContext);
  const say: Voice["say"] = (key, values) => textOf({ key, values }, visit.language);
  return {
    ...visit,
    say,
    reword: (message, written) => (message && isMessageKey(message.key) ? textOf(message, visit.language) : written),
    term: termIn(visit.language),
    when(time) {
      const ahead = new Date(time).getTime() - Date.now();
      const [unit, ms] = UNITS.find(([, ms]) => Math.abs(ahead) >= ms) ?? [];
      return (unit && ms && RELATIVE.get(visit.language)?.format(Math.round(ahead / ms), unit)) || say("page.now");
    },
  };
}

/** A link to a page that keeps the reviewer's queue and filters. */
export function linkTo(path: string, { limit: _, ...query }: Partial<ItemQuery> = {}, more: object = {}): string {
  const pairs = Object.entries({ ...query, ...more }).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return `/review${path}${pairs.length > 0 ? `?${new URLSearchParams(pairs as [string, string][])}` : ""}`;
}
