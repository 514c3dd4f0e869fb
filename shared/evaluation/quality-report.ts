import { z } from "zod";
import { Certificate, Revocation } from "../domain/certificate.ts";
import { QUALITY_WEEKS } from "../domain/ports/quality.ts";
import type { Store } from "../domain/ports/store.ts";
import { lapseOf } from "../domain/release.ts";
import type { Config } from "../policy/config.ts";
import { addCounts } from "./counts.ts";
import { Figures, figuresOf } from "./figures.ts";
import { latestWeeks, sumOf, WEEKLY_SOURCES, Week, weekFigures } from "./weeks.ts";

export const QualityQuery = z.object({
  profile: z.string().max(200).optional().describe("Every profile when absent."),
  weeks: z
    .int()
    .min(1)
    .max(QUALITY_WEEKS - 2)
    .default(6),
});
export type QualityQuery = z.infer<typeof QualityQuery>;

export const QualityReport = z.object({
  weeks: z.array(Week).describe("This week first. A label counts in the week of its check."),
  total: Figures.describe("Of all those weeks."),
  sources: z.record(z.string(), z.string()).describe("Where each figure's cases come from."),
  certificates: z.array(
    Certificate.extend({
      status: z.enum(["valid", "revoked", "expired", "changed"]),
      revocation: Revocation.nullable(),
    }),
  ),
});
export type QualityReport = z.infer<typeof QualityReport>;

/** What the quality page, its API and its gauges show. */
export async function qualityReport(
  { profile, weeks }: QualityQuery,
  { quality, controls }: Pick<Store, "quality" | "controls">,
  config: Config,
): Promise<QualityReport> {
  const mondays = latestWeeks(weeks + 1);
  const [counts, { certificates }] = await Promise.all([quality.weeks(mondays), controls.read()]);
  return {
    weeks: mondays
      .slice(0, -1)
      .map((monday, i) => weekFigures(monday, sumOf(counts[i], profile), sumOf(counts[i + 1], profile))),
    total: figuresOf(counts.slice(0, -1).reduce((sum, week) => addCounts(sum, sumOf(week, profile)), {})),
    sources: WEEKLY_SOURCES,
    certificates: [...certificates]
      .filter(([name]) => name === (profile ?? name))
      .map(([name, { certificate, revocation = null }]) => ({
        ...certificate,
        revocation,
        status: revocation
          ? "revoked"
          : (lapseOf(certificate, config.pipelineHash(config.profileOrDefault(name))) ?? "valid"),
      })),
  };
}
