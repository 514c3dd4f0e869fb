import { z } from "zod";
import { DAY_MS, dayOf, WEEK_MS } from "../basics/time.ts";
import type { HistoryFilter, HistoryItem } from "../domain/history.ts";
import type { HistoryReader } from "../domain/ports/history.ts";
import type { Counts } from "../domain/ports/quality.ts";
import type { Language, Message, MessageKey } from "../messages/catalog.ts";
import { termIn, textOf } from "../messages/catalog.ts";
import { PLACEHOLDER } from "../reading/sensitive/mask.ts";
import { rootsIn } from "../reading/text/grammar.ts";
import { addCounts } from "./counts.ts";
import { percent, rounded } from "./statistics.ts";
import { ReportRow, reportRowOf } from "./team-report.ts";

const TOP = 5;
const QUESTIONS_READ = 1000;

export const Digest = z.object({
  week: z.string().describe("Its Monday, in UTC."),
  figures: ReportRow,
  week_before: ReportRow,
  top_issues: z.array(z.object({ code: z.string(), checks: z.int(), week_before: z.int() })),
  contradicted_sources: z.array(z.object({ source_id: z.string(), checks: z.int() })),
  unanswered_questions: z
    .array(z.object({ question: z.string(), checks: z.int(), check_id: z.string() }))
    .describe(`Masked. Like ones are counted together, among the week's latest ${QUESTIONS_READ}.`),
});
export type Digest = z.infer<typeof Digest>;

export const weekFrom = (monday: string): { since: string; until: string } => ({
  since: monday,
  until: dayOf(Date.parse(monday) + 6 * DAY_MS),
});

/** Two questions are alike when they share this much of their words. */
const ALIKE = 0.5;

function commonest(items: HistoryItem[]): Digest["unanswered_questions"] {
  const kinds: (Digest["unanswered_questions"][number] & { roots: Set<string> })[] = [];
  for (const { question, check_id } of items) {
    const roots = new Set(rootsIn(question?.replace(PLACEHOLDER, "") ?? ""));
    if (!question || roots.size === 0) continue;
    const like = kinds.find((kind) => {
      const shared = [...roots].filter((root) => kind.roots.has(root)).length;
      return shared / (roots.size + kind.roots.size - shared) >= ALIKE;
    });
    if (like) like.checks++;
    else kinds.push({ question, check_id, checks: 1, roots });
  }
  return kinds
    .sort((a, b) => b.checks - a.checks)
    .slice(0, TOP)
    .map(({ roots: _, ...kind }) => kind);
}

/** `profiles` is undefined for all of them. */
export async function digestOf(
  monday: string,
  profiles: string[] | undefined,
  history: HistoryReader,
): Promise<Digest> {
  const before = dayOf(Date.parse(monday) - WEEK_MS);
  const filtersFor = (week: string): HistoryFilter[] =>
    (profiles ?? [undefined]).map((profile) => ({ ...weekFrom(week), profile }));

  /** The sums by key, over the profiles, the largest first. */
  async function sums(by: Parameters<HistoryReader["groups"]>[0], week: string): Promise<Map<string, Counts>> {
    const total = new Map<string, Counts>();
    for (const filter of filtersFor(week))
      for (const { key, counts } of await history.groups(by, filter, 1000))
        total.set(key as string, addCounts(total.get(key as string) ?? {}, counts));
    return new Map([...total].sort(([, a], [, b]) => (b.checks ?? 0) - (a.checks ?? 0)));
  }
  const figuresIn = async (week: string): Promise<ReportRow> =>
    reportRowOf({ key: week, counts: (await sums("week", week)).get(week) ?? {} });
  const topOf = (all: Map<string, Counts>): [string, number][] =>
    [...all].slice(0, TOP).map(([key, { checks = 0 }]) => [key, checks]);

  const earlierIssues = await sums("code", before);
  const unsourced = await Promise.all(
    filtersFor(monday).map((filter) => history.search({ ...filter, unsourced: true, limit: QUESTIONS_READ })),
  );
  return {
    week: monday,
    figures: await figuresIn(monday),
    week_before: await figuresIn(before),
    top_issues: topOf(await sums("code", monday)).map(([code, checks]) => ({
      code,
      checks,
      week_before: earlierIssues.get(code)?.checks ?? 0,
    })),
    contradicted_sources: topOf(await sums("contradicts", monday)).map(([source_id, checks]) => ({
      source_id,
      checks,
    })),
    unanswered_questions: commonest(unsourced.flatMap(({ items }) => items)),
  };
}

/** A digest as lines for people. `quote` makes users' text safe where the lines go. */
export function digestLines(digest: Digest, language: Language, quote: (text: string) => string): string[] {
  const say = (key: MessageKey, values?: Message["values"]): string => textOf({ key, values }, language);
  const { week, figures, week_before, top_issues, contradicted_sources, unanswered_questions } = digest;
  const change = (key: MessageKey, of: (row: ReportRow) => string | number): string =>
    `${say(key)}: ${of(figures)} (${say("digest.before", { value: of(week_before) })})`;
  const withBase = (shown: string, n: number): string => (n > 0 ? `${shown}, n=${n}` : "–");
  const part = (key: MessageKey, lines: string[]): string[] =>
    lines.length > 0 ? ["", say(key), ...lines.map((line) => `• ${line}`)] : [];
  return [
    say("digest.title", { week }),
    change("team.checks", ({ checks }) => checks),
    change("team.held_rate", ({ held_rate }) => percent(held_rate.value)),
    change("digest.auto_sent", ({ auto_sent, checks }) => percent(checks > 0 ? auto_sent / checks : null)),
    change("team.reopen_rate", ({ reopen_rate: { value, n } }) => withBase(percent(value), n)),
    change("team.csat", ({ csat: { value, n } }) => withBase(String(rounded(value ?? 0, 1)), n)),
    ...part(
      "digest.top_issues",
      top_issues.map(
        ({ code, checks, week_before: value }) =>
          `${termIn(language)(code)}: ${checks} (${say("digest.before", { value })})`,
      ),
    ),
    ...part(
      "digest.contradicted",
      contradicted_sources.map(({ source_id, checks }) => `${quote(source_id)}: ${checks}`),
    ),
    ...part(
      "digest.unanswered",
      unanswered_questions.map(({ question, checks }) => `${quote(question)}: ${checks}`),
    ),
  ];
}
