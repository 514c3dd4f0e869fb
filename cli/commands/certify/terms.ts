import type { Terms } from "../../../shared/domain/certificate.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import type { Config } from "../../../shared/policy/config.ts";
import type { RunOptions } from "../../rows/run-rows.ts";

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
export const BY_COMMAND = "draftgate certify";

export const refuse = (message: string): never => {
  throw new InputError("invalid_config", message);
};

export function termsOf(
  { profile, maxFalseAllow, confidence = 0.95, days = 30 }: CertifyOptions,
  config: Config,
): Terms {
  const max_false_allow = maxFalseAllow ?? refuse("Give the bound, such as --max-false-allow 0.02.");
  if (max_false_allow < 0.0005 || max_false_allow > 0.25) refuse("--max-false-allow must be from 0.0005 to 0.25.");
  if (confidence < 0.8 || confidence > 0.999) refuse("--confidence must be from 0.8 to 0.999.");
  if (days > 365) refuse("--days must be 365 or less.");
  return { profile, pipeline_hash: config.pipelineHash(config.profile(profile)), max_false_allow, confidence, days };
}
