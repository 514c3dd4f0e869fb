import { z } from "zod";
import type { LogEntry } from "../domain/log-entry.ts";
import type { AuditLog } from "../domain/ports/audit-log.ts";
import { checkCounts, peopleCounts } from "./counts.ts";

/** In milliseconds since the epoch. */
const Time = z.int().min(0).max(8e15);

export const CountedQuery = z.object({
  /** Names of counts, set apart by commas. A check that adds to any of them is listed. */
  count: z.string().max(500),
  profile: z.string().max(200).optional(),
  from: Time,
  to: Time,
  skip: z.int().min(0).default(0),
});
export type CountedQuery = z.infer<typeof CountedQuery>;

const PAGE = 50;
const PART = 200;
/** The log has no index, so one page reads only so many entries. */
const MOST_READ = 10_000;

/** A page of the checks behind a figure, newest first. `next` is the `skip` of the next page. */
export async function countedChecks(
  { count, profile, from, to, skip }: CountedQuery,
  log: AuditLog,
): Promise<{ entries: LogEntry[]; next: number | undefined }> {
  const isCounted = (entry: LogEntry): boolean => {
    const counts = { ...checkCounts(entry), ...peopleCounts(entry) };
    return entry.profile === (profile ?? entry.profile) && count.split(",").some((name) => Object.hasOwn(counts, name));
  };
  const entries: LogEntry[] = [];
  let next = skip;
  while (next < skip + MOST_READ) {
    const part = await log.latest(from, to, next, PART);
    if (part.length === 0) return { entries, next: undefined };
    for (const entry of part) {
      if (entries.length === PAGE) return { entries, next };
      next++;
      if (entry && isCounted(entry)) entries.push(entry);
    }
  }
  return { entries, next };
}
