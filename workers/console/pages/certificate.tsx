import type { VNode } from "preact";
import { byNow } from "../../../shared/domain/policy-edits.ts";
import { lapseOf } from "../../../shared/domain/release.ts";
import { usualSampleSize } from "../../../shared/evaluation/certification.ts";
import {
  concludeStudy,
  drawStudy,
  earliestToDraw,
  labelsOf,
  storeCertificate,
} from "../../../shared/evaluation/study.ts";
import { autoSendStateOf } from "../auto-send-state.ts";
import type { Services } from "../services.ts";
import { BOUNDS, CertificatePage, type CertificateProps } from "../views/certificate.tsx";
import { linkTo } from "../views/visit.ts";
import type { Site } from "./site.ts";

const TERMS = { confidence: 0.95, days: 30 };

export function addCertificatePages(site: Site, services: Services): void {
  const { samples, log, controls, policies, currentConfig, config: file } = services;

  async function pageOf(name: string | undefined, more: Partial<CertificateProps> = {}): Promise<VNode> {
    const config = await currentConfig();
    const profile = config.profile(name);
    const [study, now] = await Promise.all([samples.studyOf(profile.name), controls.read()]);
    const { certificate, revocation } = now.certificates.get(profile.name) ?? {};
    const hash = config.pipelineHash(profile);
    const labels = study && (await labelsOf(log, study));
    return (
      <CertificatePage
        profiles={file.profileNames}
        state={autoSendStateOf(profile, config, now)}
        certificate={certificate && !revocation && !lapseOf(certificate, hash) ? certificate : undefined}
        sizes={BOUNDS.map((max_false_allow) => usualSampleSize({ ...TERMS, max_false_allow }))}
        sample={
          study &&
          labels && { study, ...labels, isVoid: study.pipeline_hash !== hash, waiting: await samples.waiting() }
        }
        {...more}
      />
    );
  }

  site.for("lead", "GET", "/certificate", async ({ form }) => ({ page: await pageOf(form.profile) }));

  site.for("lead", "POST", "/certificate/draw", async ({ query: { profile: name }, form, user }) => {
    const config = await currentConfig();
    const profile = config.profile(name);
    const max_false_allow = BOUNDS.find((bound) => String(bound) === form.bound) ?? (BOUNDS[0] as number);
    const terms = { ...TERMS, max_false_allow, profile: profile.name, pipeline_hash: config.pipelineHash(profile) };
    const drawn = await drawStudy(log, terms, usualSampleSize(terms), earliestToDraw(config));
    if ("found" in drawn) return { page: await pageOf(name, { tooFew: drawn }) };
    if (await samples.openStudy(drawn))
      await policies.note({
        ...byNow(user.name),
        kind: "sample",
        profile: profile.name,
        subjects: [String(drawn.sample.length)],
      });
    return { redirect: linkTo("/certificate", { profile: name }) };
  });

  site.for("lead", "POST", "/certificate/drop", async ({ query: { profile: name = "default" }, user }) => {
    const study = await samples.studyOf(name);
    if (study) {
      await samples.closeStudy(study);
      await policies.note({ ...byNow(user.name), kind: "sample_dropped", profile: name });
    }
    return { redirect: linkTo("/certificate", { profile: name }) };
  });

  site.for("lead", "POST", "/certificate", async ({ query: { profile: name }, user }) => {
    const config = await currentConfig();
    const profile = config.profile(name);
    const study = await samples.studyOf(profile.name);
    const ended = study?.pipeline_hash === config.pipelineHash(profile) ? await concludeStudy(log, study) : undefined;
    // In any other case the page says what stands in the way.
    if (study && typeof ended === "object" && ended.certificate) {
      await storeCertificate(ended.certificate, user.name, services);
      await samples.closeStudy(study);
    }
    return { redirect: linkTo("/certificate", { profile: name }) };
  });
}
