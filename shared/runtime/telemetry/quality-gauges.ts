import type { Sample } from "../../domain/ports/meter.ts";
import type { Store } from "../../domain/ports/store.ts";
import { type QualityReport, qualityReport } from "../../evaluation/quality-report.ts";
import { WEEKLY_SOURCES, type WeeklyFigure } from "../../evaluation/weeks.ts";
import type { CurrentConfig } from "../../policy/edits.ts";
import type { Metrics } from "./metrics.ts";
import { sharedCall } from "./shared-call.ts";

/** This week's figures of the quality page, and the certificates, by profile. Gateways report them. */
export function watchQuality({ watch }: Metrics, store: Store, profiles: string[], currentConfig: CurrentConfig): void {
  // One scrape collects its gauges together, so they share one read.
  const reports = sharedCall(() =>
    Promise.all(profiles.map(async (profile) => qualityReport({ profile, weeks: 1 }, store, await currentConfig()))),
  );
  const byProfile = (samplesOf: (report: QualityReport) => Sample[]) => async (): Promise<Sample[]> =>
    (await reports()).flatMap((report, i) =>
      samplesOf(report).map(([labels, value]): Sample => [{ profile: profiles[i] as string, ...labels }, value]),
    );
  const figures = (part: "value" | "n"): (() => Promise<Sample[]>) =>
    byProfile(({ weeks: [week] }) =>
      Object.entries(WEEKLY_SOURCES).flatMap(([figure, source]): Sample[] => {
        const value = week?.[figure as WeeklyFigure][part] ?? null;
        return value === null ? [] : [[{ figure, source }, value]];
      }),
    );

  watch(
    "quality",
    "This week's quality figures. One with no cases is absent.",
    ["profile", "figure", "source"],
    figures("value"),
  );
  watch("quality_cases", "How many cases each figure rests on.", ["profile", "figure", "source"], figures("n"));
  watch(
    "quality_cost_usd",
    "What this week's checks cost.",
    ["profile"],
    byProfile(({ weeks }) => weeks.map(({ cost_usd }) => [{}, cost_usd.total])),
  );
  watch(
    "quality_false_alarms",
    "This week's issues that reviewers marked as false alarms.",
    ["profile", "code"],
    byProfile(({ weeks: [week] }) =>
      Object.entries(week?.false_alarms ?? {}).map(([code, count]) => [{ code }, count]),
    ),
  );
  watch(
    "auto_send_revoked",
    "1 when audits have revoked the profile's auto-send.",
    ["profile"],
    byProfile(({ certificates: [certificate] }) => [[{}, certificate?.revocation ? 1 : 0]]),
  );
  watch(
    "certificate_expiry_timestamp_seconds",
    "When the profile's certificate expires.",
    ["profile"],
    byProfile(({ certificates }) => certificates.map(({ expires_at }) => [{}, Date.parse(expires_at) / 1000])),
  );
  watch("blind_labels_waiting", "Drafts that wait for a blind label.", [], async () => [
    [{}, await store.samples.waiting()],
  ]);
}
