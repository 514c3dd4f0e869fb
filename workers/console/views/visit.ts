import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../shared/basics/time.ts";
import type { ItemQuery, QueueCounts, Stop, User } from "../../../shared/domain/review.ts";
import type { Language } from "../../../shared/messages/languages.ts";
import { termIn } from "../../../shared/messages/terms.ts";

/** What every view knows of the request. */
export interface Visit {
  language: Language;
  csrf: string;
  here: string;
  /** Absent before signing in. */
  signedIn?: { user: User; counts: QueueCounts; unlabelled: number; stop: Stop | undefined; revoked: string[] };
}

export const VisitContext = createContext<Visit>({ language: "en", csrf: "", here: "/review" });

export interface Voice {
  /** Picks the visitor's language. */
  say(en: string, ru: string): string;
  term(name: string): string;
  /** "5 min ago", "in 2 hr". */
  when(time: string | number): string;
}

const UNITS = [
  ["day", DAY_MS],
  ["hour", HOUR_MS],
  ["minute", MINUTE_MS],
] as const;
const RELATIVE = {
  en: new Intl.RelativeTimeFormat("en", { style: "short" }),
  ru: new Intl.RelativeTimeFormat("ru", { style: "short" }),
};

export function useVisit(): Visit & Voice {
  const visit = useContext(VisitContext);
  const say: Voice["say"] = (en, ru) => (visit.language === "ru" ? ru : en);
  return {
    ...visit,
    say,
    term: termIn(visit.language),
    when(time) {
      const ahead = new Date(time).getTime() - Date.now();
      const [unit, ms] = UNITS.find(([, ms]) => Math.abs(ahead) >= ms) ?? [];
      return unit && ms ? RELATIVE[visit.language].format(Math.round(ahead / ms), unit) : say("now", "сейчас");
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
