import { DAY_MS } from "../basics/time.ts";
import type { Certificate, Study, Terms } from "../domain/certificate.ts";
import { byNow } from "../domain/policy-edits.ts";
import type { AuditLog } from "../domain/ports/audit-log.ts";
import type { Store } from "../domain/ports/store.ts";
import type { Config } from "../policy/config.ts";
import type { Conclusion, Labelled } from "./certification.ts";
import { conclude, thresholdsFor } from "./certification.ts";
import type { Figures } from "./figures.ts";
import { percent, rateOf } from "./statistics.ts";

const DECOY_SHARE = 0.15;

/** Keeps a uniform sample of whatever is offered, in memory of the sample's size. */
function reservoir<T>(size: number): { kept: T[]; offer(item: T): void } {
  const kept: T[] = [];
  let seen = 0;
  return {
    kept,
    offer(item) {
      const place = seen < size ? seen : Math.floor(Math.random() * (seen + 1));
      seen++;
      if (place < size) kept[place] = item;
    },
  };
}

/** Of `checks` that this pipeline made, only `found` can be drawn. `others` were made by another. */
export type TooFew = Record<"found" | "size" | "checks" | "others", number>;

export function causeOf({ found, checks, others }: TooFew): "other_policy" | "none_fit" | "more_traffic" {
  if (checks === 0 && others > 0) return "other_policy";
  return checks > 0 && found === 0 ? "none_fit" : "more_traffic";
}

/** The last hour of retention is left out, so that no text expires while the sample is drawn. */
export const earliestToDraw = ({ policy }: Config): number =>
  Date.now() - (policy.retention_days.texts - 1 / 24) * DAY_MS;

/** Draws from the checks that this very pipeline made. A draft that was drawn before is left out, since its label may be known. */
export async function drawStudy(log: AuditLog, terms: Terms, size: number, since_ms: number): Promise<Study | TooFew> {
  const sample = reservoir<Study["sample"][number]>(size);
  const decoys = reservoir<string>(Math.ceil(size * DECOY_SHARE));
  const eligible = new Map<number, number>();
  let [checks, others] = [0, 0];
  for await (const {
    check_id,
    profile,
    pipeline_hash,
    auto_send_eligible,
    confidence = 0,
    sampled_for,
    failed_stages,
  } of log.entries(since_ms)) {
    if (profile !== terms.profile) continue;
    if (pipeline_hash !== terms.pipeline_hash) {
      others++;
      continue;
    }
    checks++;
    if (auto_send_eligible) eligible.set(confidence, (eligible.get(confidence) ?? 0) + 1);
    if (sampled_for) continue;
    if (auto_send_eligible) sample.offer([check_id, confidence]);
    else if (!failed_stages.router) decoys.offer(check_id);
  }
  if (sample.kept.length < size) return { found: sample.kept.length, size, checks, others };
  const shareAt = (least: number): number =>
    [...eligible].reduce((sum, [confidence, count]) => sum + (confidence >= least ? count : 0), 0) / checks;
  const thresholds = thresholdsFor(
    sample.kept.map(([, confidence]) => confidence),
    terms,
    shareAt,
  );
  return { format: 2, ...terms, sample: sample.kept, decoys: decoys.kept, thresholds };
}

/** The labels that the sample has so far, and how many of its drafts have none. Erased ones drop out. */
export async function labelsOf(log: AuditLog, study: Study): Promise<{ labelled: Labelled[]; left: number }> {
  const labelled: Labelled[] = [];
  let left = 0;
  for (const [id, confidence] of study.sample) {
    const entry = await log.read(id);
    if (entry?.blind_good !== undefined) labelled.push({ confidence, isBad: !entry.blind_good });
    else if (entry) left++;
  }
  return { labelled, left };
}

/** The conclusion once every draft of the sample has its label, and until then how many drafts are left. */
export async function concludeStudy(log: AuditLog, study: Study): Promise<Conclusion | number> {
  const { labelled, left } = await labelsOf(log, study);
  return left > 0 ? left : conclude(labelled, study.thresholds, study);
}

/** For each threshold that the study tests, the share that it would send and the bad among those. */
export const curveOf = (labelled: Labelled[], { thresholds, confidence }: Study): Figures["by_confidence"] =>
  thresholds.map(([min_confidence, auto_send_share]) => {
    const sent = labelled.filter((each) => each.confidence >= min_confidence);
    return {
      min_confidence,
      auto_send_share,
      bad_among_sent: rateOf(sent.filter(({ isBad }) => isBad).length, sent.length, confidence),
    };
  });

export async function storeCertificate(
  certificate: Certificate,
  by: string,
  { controls, policies }: Pick<Store, "controls" | "policies">,
): Promise<void> {
  const { profile, max_false_allow } = certificate;
  await controls.setCertificate(profile, certificate);
  await policies.note({ ...byNow(by), kind: "certified", profile, subjects: [percent(max_false_allow)] });
}
