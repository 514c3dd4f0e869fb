import type { Study, Terms } from "../domain/certificate.ts";
import type { AuditLog } from "../domain/ports/audit-log.ts";
import type { Conclusion, Labelled } from "./certification.ts";
import { conclude, thresholdsFor } from "./certification.ts";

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

function whyTooFew(found: number, size: number, checks: number, others: number): string {
  const cure =
    checks === 0 && others > 0
      ? `${others} were checked under another policy, prompt, version or model. Run this with the fleet's DRAFTGATE_CONFIG and DRAFTGATE_MODEL, or wait for new traffic.`
      : checks > 0 && found === 0
        ? "Look at auto_send.tiers and auto_send.scored_by: the built-in scorer counts only when it is listed. A draft that an audit or an earlier sample drew does not count."
        : "Let more traffic through, in shadow mode if you like, or ask for a looser bound or a smaller --sample.";
  return `The sample takes ${size} drafts that the profile would auto-send, and only ${found} of ${checks} recent checks can be drawn. ${cure}`;
}

/** Draws from the checks that this very pipeline made. A draft that was drawn before is left out, since its label may be known. */
export async function drawStudy(log: AuditLog, terms: Terms, size: number, since_ms: number): Promise<Study | string> {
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
  if (sample.kept.length < size) return whyTooFew(sample.kept.length, size, checks, others);
  const shareAt = (least: number): number =>
    [...eligible].reduce((sum, [confidence, count]) => sum + (confidence >= least ? count : 0), 0) / checks;
  const thresholds = thresholdsFor(
    sample.kept.map(([, confidence]) => confidence),
    terms,
    shareAt,
  );
  return { format: 2, ...terms, sample: sample.kept, decoys: decoys.kept, thresholds };
}

/** The conclusion once every draft of the sample has its label, and until then how many drafts are left. Erased ones drop out. */
export async function concludeStudy(log: AuditLog, study: Study): Promise<Conclusion | number> {
  const labelled: Labelled[] = [];
  let left = 0;
  for (const [id, confidence] of study.sample) {
    const entry = await log.read(id);
    if (entry?.blind_good !== undefined) labelled.push({ confidence, isBad: !entry.blind_good });
    else if (entry) left++;
  }
  return left > 0 ? left : conclude(labelled, study.thresholds, study);
}
