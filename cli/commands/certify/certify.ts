import type { Study, Terms } from "../../../shared/domain/certificate.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import type { Store } from "../../../shared/domain/ports/store.ts";
import { type Conclusion, statementOf, usualSampleSize } from "../../../shared/evaluation/certification.ts";
import { draftsNeeded, percent } from "../../../shared/evaluation/statistics.ts";
import type { TooFew } from "../../../shared/evaluation/study.ts";
import {
  causeOf,
  concludeStudy,
  drawStudy,
  earliestToDraw,
  storeCertificate,
} from "../../../shared/evaluation/study.ts";
import { type Config, loadConfig } from "../../../shared/policy/config.ts";
import { pagesUrl } from "../../../shared/runtime/pages-url.ts";
import type { RunOptions } from "../../rows/run-rows.ts";
import { withAllRecords } from "../../with-store.ts";
import { concludeFile } from "./from-file.ts";

export interface CertifyOptions extends RunOptions {
  maxFalseAllow?: number;
  confidence?: number;
  days?: number;
  profile: string;
  sample?: number;
  since?: number;
  replies?: string;
  dryRun?: boolean;
  restart?: boolean;
  withdraw?: boolean;
  json?: boolean;
}

/** A command has no login, so the log of changes names the command. */
const BY_COMMAND = "draftgate certify";

const refuse = (message: string): never => {
  throw new InputError("invalid_config", message);
};
const needs = (needed: string): Conclusion => ({ certificate: null, needed });

function termsOf({ profile, maxFalseAllow, confidence = 0.95, days = 30 }: CertifyOptions, config: Config): Terms {
  const max_false_allow = maxFalseAllow ?? refuse("Give the bound, such as --max-false-allow 0.02.");
  if (max_false_allow < 0.0005 || max_false_allow > 0.25) refuse("--max-false-allow must be from 0.0005 to 0.25.");
  if (confidence < 0.8 || confidence > 0.999) refuse("--confidence must be from 0.8 to 0.999.");
  if (days > 365) refuse("--days must be 365 or less.");
  return { profile, pipeline_hash: config.pipelineHash(config.profile(profile)), max_false_allow, confidence, days };
}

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

async function fromTraffic(store: Store, config: Config, options: CertifyOptions): Promise<Conclusion> {
  const study = await store.samples.studyOf(options.profile);
  if (study && options.restart) {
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

async function fromFile(file: string, config: Config, options: CertifyOptions): Promise<Conclusion> {
  const terms = termsOf(options, config);
  if (options.dryRun) return concludeFile(file, terms, config, options);
  return withAllRecords(async (store, current) => {
    const conclusion = await concludeFile(file, termsOf(options, current), current, options, store.policies);
    if (conclusion.certificate) await storeCertificate(conclusion.certificate, BY_COMMAND, store);
    return conclusion;
  });
}

/** Gives the exit status: 1 when more is needed. */
export async function certify(file: string | undefined, options: CertifyOptions): Promise<number> {
  const config = loadConfig();
  if (options.withdraw) {
    await withAllRecords(({ controls }) => controls.setCertificate(options.profile, undefined));
    console.log(
      `The profile ${options.profile} has no certificate and no revocation now. Its policy alone decides on auto-send.`,
    );
    return 0;
  }
  const conclusion = await (file
    ? fromFile(file, config, options)
    : withAllRecords((store, current) => fromTraffic(store, current, options)));
  const { certificate } = conclusion;
  if (options.json)
    console.log(JSON.stringify(certificate ? { certificate, statement: statementOf(certificate) } : conclusion));
  else if (!certificate) console.log(`No certificate yet. ${conclusion.needed}`);
  else
    console.log(
      `${statementOf(certificate)}\nOf ${certificate.labelled} labelled drafts that it would send, ${certificate.bad} were bad. ${options.dryRun ? "It was not stored." : `It holds for the profile ${certificate.profile} until ${certificate.expires_at.slice(0, 10)}.`}\nThe bound is a one-sided upper bound.`,
    );
  return certificate ? 0 : 1;
}
