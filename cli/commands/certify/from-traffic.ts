import type { Study } from "../../../shared/domain/certificate.ts";
import type { Store } from "../../../shared/domain/ports/store.ts";
import { type Conclusion, usualSampleSize } from "../../../shared/evaluation/certification.ts";
import { draftsNeeded, percent } from "../../../shared/evaluation/statistics.ts";
import {
  causeOf,
  concludeStudy,
  drawStudy,
  earliestToDraw,
  storeCertificate,
  type TooFew,
} from "../../../shared/evaluation/study.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { pagesUrl } from "../../../shared/runtime/pages-url.ts";
import { BY_COMMAND, type CertifyOptions, refuse, termsOf } from "./terms.ts";

const needs = (needed: string): Conclusion => ({ certificate: null, needed });

function whyTooFew(tooFew: TooFew): string {
  const { found, size, checks, others } = tooFew;
  const cure = {
    other_policy: `${others} were checked under another policy, prompt, version or model. Run this with the fleet's DRAFTGATE_CONFIG and DRAFTGATE_MODEL, or wait for new traffic.`,
    none_fit:
      "Look at auto_send.tiers and auto_send.scored_by: the built-in scorer counts only when it is listed. A draft that an audit or an earlier sample drew does not count.",
    more_traffic:
      "Let more traffic through, in shadow mode if you like, or ask for a looser bound or a smaller --sample.",
  }[causeOf(tooFew)];
  return `The sample takes ${size} drafts that the profile would auto-send, and only ${found} of ${checks} recent checks can be drawn. ${cure}`;
}

async function beginStudy(
  { log, samples, heartbeats }: Store,
  config: Config,
  options: CertifyOptions,
): Promise<Conclusion> {
  const terms = termsOf(options, config);
  const { sample: size = usualSampleSize(terms), since = 0, dryRun } = options;
  const fewest = draftsNeeded(0, terms.max_false_allow, terms.confidence);
  if (size < fewest) refuse(`--sample must be at least ${fewest} for this bound.`);
  const study = await drawStudy(log, terms, size, Math.max(since, earliestToDraw(config)));
  if ("found" in study) return needs(whyTooFew(study));
  const count = study.sample.length + study.decoys.length;
  if (dryRun) return needs(`There is traffic enough. Without --dry-run, ${count} drafts would go to blind labelling.`);
  if (!(await samples.openStudy(study)))
    return needs("Someone else has just drawn a sample. Run draftgate certify again.");
  return needs(
    `${count} drafts wait for blind labels at ${await pagesUrl(config, heartbeats)}/labels. When they have them, run draftgate certify again.`,
  );
}

/** Gives the number of drafts that still lack a label, while any do. */
async function endStudy(
  study: Study,
  { log }: Store,
  config: Config,
  options: CertifyOptions,
): Promise<Conclusion | number> {
  const {
    maxFalseAllow = study.max_false_allow,
    confidence = study.confidence,
    days = study.days,
    sample = study.sample.length,
  } = options;
  if (study.pipeline_hash !== config.pipelineHash(config.profile(study.profile)))
    refuse(
      "The open sample was drawn under another policy, prompt, version or model. Run this with the fleet's settings, or add --restart.",
    );
  if (maxFalseAllow !== study.max_false_allow || confidence !== study.confidence || sample !== study.sample.length)
    refuse(
      `A sample of ${study.sample.length} is open for a one-sided upper bound of ${percent(study.max_false_allow)} at ${percent(study.confidence)} confidence, and its terms cannot change. Finish it, or add --restart.`,
    );
  return concludeStudy(log, { ...study, days });
}

/** The first run draws a sample for blind labelling, and a later one concludes from its labels. */
export async function fromTraffic(store: Store, config: Config, options: CertifyOptions): Promise<Conclusion> {
  const study = await store.samples.studyOf(options.profile);
  if (study && options.restart) {
    // Bad terms are refused before the open sample is dropped.
    termsOf(options, config);
    await store.samples.closeStudy(study);
  }
  if (!study || options.restart) return beginStudy(store, config, options);
  const ended = await endStudy(study, store, config, options);
  if (typeof ended === "number")
    return needs(`${ended} of the sample's ${study.sample.length} drafts still wait for a label at /review/labels.`);
  if (options.dryRun) return ended;
  if (ended.certificate) await storeCertificate(ended.certificate, BY_COMMAND, store);
  await store.samples.closeStudy(study);
  return ended;
}
