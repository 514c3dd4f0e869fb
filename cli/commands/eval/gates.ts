import { readFileSync } from "node:fs";
import { z } from "zod";
import { parseJson } from "../../../shared/basics/json.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { CaseResult } from "../../../shared/evaluation/baseline.ts";
import type { EvalRun } from "../../../shared/evaluation/run.ts";
import { percent, type Rate } from "../../../shared/evaluation/statistics.ts";

export interface GateOptions {
  maxFalseAllow?: number;
  maxFalseBlock?: number;
  baseline?: string;
  maxRegressions: number;
  maxDrift?: number;
}

const SavedRun = z.object({ format: z.literal(1), results: z.array(CaseResult) });

export function readBaseline(path: string): CaseResult[] {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new InputError("invalid_file", `${path} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  const run = SavedRun.safeParse(parseJson(text)).data;
  if (!run)
    throw new InputError(
      "invalid_file",
      `${path} is not a saved run in UTF-8. Make one with: draftgate eval FILE --json > run.json`,
    );
  return run.results;
}

function overLimit(name: string, { value }: Rate, most: number | undefined, lacking: string): string | false {
  if (most === undefined) return false;
  if (value === null) return `The ${name} rate cannot be measured: ${lacking}.`;
  return value > most && `The ${name} rate is ${percent(value)}, over the limit of ${percent(most)}.`;
}

/** One sentence for each limit that the run broke. A limit that no case could measure counts as broken. */
export function trippedIn(
  { false_allow_rate, false_block_rate, baseline }: Pick<EvalRun, "false_allow_rate" | "false_block_rate" | "baseline">,
  { maxFalseAllow, maxFalseBlock, maxRegressions, maxDrift = Number.POSITIVE_INFINITY }: GateOptions,
): string[] {
  const { regressions = 0, score_drift = 0 } = baseline ?? {};
  return [
    overLimit("false allow", false_allow_rate, maxFalseAllow, "every case accepts send"),
    overLimit("false block", false_block_rate, maxFalseBlock, "no case accepts send"),
    score_drift === null && "The baseline has none of these cases.",
    regressions > maxRegressions &&
      `Cases that regressed from the baseline: ${regressions}, over the limit of ${maxRegressions}.`,
    Math.abs(score_drift ?? 0) > maxDrift && `The mean score moved by ${score_drift}, over the limit of ${maxDrift}.`,
  ].filter((line) => line !== false);
}
