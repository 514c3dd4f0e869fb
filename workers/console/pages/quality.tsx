import type { LogEntry } from "../../../shared/domain/log-entry.ts";
import { inputReader } from "../../../shared/domain/read-input.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import { CountedQuery, countedChecks } from "../../../shared/evaluation/counted-checks.ts";
import { QualityQuery, qualityReport } from "../../../shared/evaluation/quality-report.ts";
import { BlindLabel } from "../routes.ts";
import type { Services } from "../services.ts";
import type { ListedCheck } from "../views/checks.tsx";
import { ChecksPage } from "../views/checks.tsx";
import { LabelPage } from "../views/label.tsx";
import { QualityPage } from "../views/quality.tsx";
import { linkTo } from "../views/visit.ts";
import type { Site } from "./site.ts";

const readQuery = inputReader(QualityQuery, "invalid_request");
const readCounted = inputReader(CountedQuery, "invalid_request");
const readLabel = inputReader(BlindLabel, "invalid_request");

export function addQualityPages(site: Site, services: Services): void {
  const { labelling, log, config } = services;

  site.for("reviewer", "GET", "/labels", async ({ form }) => ({
    page: (
      <LabelPage item={await labelling.next(form.id)} wasTaken={form.taken !== undefined} labelled={form.labelled} />
    ),
  }));

  site.for("reviewer", "POST", "/labels/:id", async ({ id, form: { good }, user }) => {
    try {
      await labelling.label(id, readLabel({ good }).good, user);
      return { redirect: linkTo("/labels", {}, { labelled: id }) };
    } catch (error) {
      if (error instanceof Refusal) return { redirect: "/review/labels?taken=1" };
      throw error;
    }
  });

  site.for("reviewer", "POST", "/labels/:id/undo", async ({ id, user }) => {
    await labelling.undo(id, user);
    return { redirect: linkTo("/labels", {}, { id }) };
  });

  const listed = async (entry: LogEntry): Promise<ListedCheck> => ({ entry, texts: await log.texts(entry.check_id) });

  site.for("lead", "GET", "/quality", async ({ form }) => {
    const query = readQuery(form);
    const report = await qualityReport(query, services, await services.currentConfig());
    const causes = await Promise.all(
      report.certificates.flatMap(({ revocation }) => revocation?.check_ids ?? []).map(log.read),
    );
    const revokedBy = await Promise.all(causes.flatMap((entry) => (entry ? [listed(entry)] : [])));
    return { page: <QualityPage query={query} profiles={config.profileNames} report={report} revokedBy={revokedBy} /> };
  });

  site.for("lead", "GET", "/checks", async ({ form }) => {
    const query = readCounted(form);
    const { entries, next } = await countedChecks(query, log);
    return { page: <ChecksPage query={query} checks={await Promise.all(entries.map(listed))} next={next} /> };
  });
}
