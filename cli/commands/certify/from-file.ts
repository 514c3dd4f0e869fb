import { hashOf } from "../../../shared/basics/hash.ts";
import type { Terms } from "../../../shared/domain/certificate.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { type Conclusion, conclude, type Labelled, thresholdsFor } from "../../../shared/evaluation/certification.ts";
import { evalCaseOf } from "../../../shared/evaluation/eval-case.ts";
import { storeCertificate } from "../../../shared/evaluation/study.ts";
import type { Config } from "../../../shared/policy/config.ts";
import type { Extensions } from "../../../workers/stages.ts";
import { openCaseGate } from "../../case-gate.ts";
import { runRows } from "../../rows/run-rows.ts";
import { withAllRecords } from "../../with-store.ts";
import { BY_COMMAND, type CertifyOptions, termsOf } from "./terms.ts";

/**
 * Takes the whole file as the random sample. An unreadable row stops the run, since leaving it out could bias the sample.
 * A reply that is there twice counts once, and as bad if either label says so.
 */
async function concludeFile(
  file: string,
  terms: Terms,
  config: Config,
  options: CertifyOptions,
  uploads?: Extensions["uploads"],
): Promise<Conclusion> {
  const gate = await openCaseGate(config, options.replies, uploads);
  const drafts = new Map<string, Labelled | undefined>();
  let heldBecause: string | undefined;

  await runRows(
    file,
    { ...options, concurrency: gate.atOnce(options.concurrency) },
    {
      required: "draft_reply",
      async run(row) {
        const { request, redacted, accepts, labelled_in } = evalCaseOf(row);
        if (labelled_in)
          throw new InputError(
            "invalid_file",
            `its label comes from the gate's own ${labelled_in} and is not of a fresh random sample. Run draftgate certify with no file.`,
          );
        if ((request.profile || terms.profile) !== terms.profile)
          throw new InputError(
            "invalid_file",
            `its profile is not ${terms.profile}. Name the profile with --profile, and give one file for each.`,
          );
        const { verdict } = await gate.check({ request: { ...request, profile: terms.profile }, redacted });
        return {
          verdict,
          isBad: !accepts.includes("send"),
          key: hashOf([request.customer_message, request.draft_reply]),
        };
      },
      take(done) {
        if ("error" in done) throw new InputError("invalid_file", `${file}, ${done.name}: ${done.error.message}`);
        const {
          verdict: { audit, confidence, decision, route },
          isBad,
          key,
        } = done.result;
        const earlier = drafts.get(key);
        drafts.set(key, audit.auto_send_eligible ? { confidence, isBad: isBad || Boolean(earlier?.isBad) } : earlier);
        if (decision === "send" && !audit.auto_send_eligible) heldBecause ??= route.reason;
      },
    },
  );

  const labelled = [...drafts.values()].filter((draft) => draft !== undefined);
  if (labelled.length === 0 && heldBecause)
    return { certificate: null, needed: `The profile would auto-send none of these drafts. ${heldBecause}` };
  const confidences = labelled.map(({ confidence }) => confidence);
  const shareAt = (least: number): number => confidences.filter((each) => each >= least).length / drafts.size;
  return conclude(labelled, thresholdsFor(confidences, terms, shareAt), terms);
}

export async function fromFile(file: string, config: Config, options: CertifyOptions): Promise<Conclusion> {
  const terms = termsOf(options, config);
  if (options.dryRun) return concludeFile(file, terms, config, options);
  return withAllRecords(async (store, current) => {
    const conclusion = await concludeFile(file, termsOf(options, current), current, options, store.policies);
    if (conclusion.certificate) await storeCertificate(conclusion.certificate, BY_COMMAND, store);
    return conclusion;
  });
}
