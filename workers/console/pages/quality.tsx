import { inputReader } from "../../../shared/domain/read-input.ts";
import { Refusal } from "../../../shared/domain/refusal.ts";
import { QualityQuery, qualityReport } from "../../../shared/evaluation/quality-report.ts";
import { BlindLabel } from "../routes.ts";
import type { Services } from "../services.ts";
import { LabelPage } from "../views/label.tsx";
import { QualityPage } from "../views/quality.tsx";
import type { Site } from "./site.ts";

const readQuery = inputReader(QualityQuery, "invalid_request");
const readLabel = inputReader(BlindLabel, "invalid_request");

export function addQualityPages(site: Site, services: Services): void {
  const { labelling, config } = services;

  site.for("reviewer", "GET", "/labels", async ({ form }) => ({
    page: <LabelPage item={await labelling.next()} wasTaken={form.taken !== undefined} />,
  }));

  site.for("reviewer", "POST", "/labels/:id", async ({ id, form: { good }, user }) => {
    try {
      await labelling.label(id, readLabel({ good }).good, user);
      return { redirect: "/review/labels" };
    } catch (error) {
      if (error instanceof Refusal) return { redirect: "/review/labels?taken=1" };
      throw error;
    }
  });

  site.for("lead", "GET", "/quality", async ({ form }) => {
    const query = readQuery(form);
    return {
      page: (
        <QualityPage
          query={query}
          profiles={config.profileNames}
          report={await qualityReport(query, services, config)}
        />
      ),
    };
  });
}
