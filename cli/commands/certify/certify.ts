import { type Conclusion, statementOf } from "../../../shared/evaluation/certification.ts";
import { loadConfig } from "../../../shared/policy/config.ts";
import { withAllRecords } from "../../with-store.ts";
import { fromFile } from "./from-file.ts";
import { fromTraffic } from "./from-traffic.ts";
import type { CertifyOptions } from "./terms.ts";

function showConclusion(conclusion: Conclusion, { dryRun }: CertifyOptions): string {
  if (!conclusion.certificate) return `No certificate yet. ${conclusion.needed}`;
  const { labelled, bad, profile, expires_at } = conclusion.certificate;
  const fate = dryRun ? "It was not stored." : `It holds for the profile ${profile} until ${expires_at.slice(0, 10)}.`;
  return [
    statementOf(conclusion.certificate),
    `Of ${labelled} labelled drafts that it would send, ${bad} were bad. ${fate}`,
    "The bound is a one-sided upper bound.",
  ].join("\n");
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
  else console.log(showConclusion(conclusion, options));
  return certificate ? 0 : 1;
}
