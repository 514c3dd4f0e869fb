import { memoryCounters } from "../../../shared/adapters/models/memory-counters.ts";
import { mayBeCritical } from "../../../shared/domain/issue.ts";
import { SILENT_METER } from "../../../shared/domain/ports/meter.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { carriedOver } from "../../../shared/policy/prompts.ts";
import { targetsOf } from "../../../workers/delivery/targets.ts";
import { createAccess } from "../../../workers/gateway/access.ts";
import { wirePipeline } from "../../../workers/stages.ts";
import { type Finding, ok, warn } from "./finding.ts";

function loweredBlocks(config: Config): Finding[] {
  const lowered = config.profileNames.flatMap((name) =>
    Object.entries(config.profile(name).severities)
      .filter(([code, set]) => mayBeCritical(code) && typeof set === "string" && set !== "critical")
      .map(
        ([code, set]) =>
          `${code}: ${set} also lowers its critical findings, which then no longer block. To spare them, write ${code}: { below_critical: ${set} }.`,
      ),
  );
  return [...new Set(lowered)].map((detail) => warn("severities", detail));
}

/** Builds what every role builds at its start, and so throws the InputError that one of them would. */
export async function examineConfig(config: Config): Promise<Finding[]> {
  const knowledge = await wirePipeline(config, memoryCounters(), SILENT_METER).knowledge();
  createAccess(config, async () => undefined);
  targetsOf(config);
  const { DRAFTGATE_CALLBACK_ORIGINS, DRAFTGATE_WEBHOOK_SECRET } = config.environment;
  const findings = [ok("config", `${config.folder}, policy version ${config.version}.`)];
  for (const { root, articles, skipped } of knowledge)
    findings.push(
      ok("knowledge", `${root}: ${articles} articles.`),
      ...skipped.map((sentence) => warn("knowledge", sentence)),
    );
  if (DRAFTGATE_CALLBACK_ORIGINS.length > 0 && !DRAFTGATE_WEBHOOK_SECRET)
    findings.push(warn("callbacks", "They are allowed and not signed. Set DRAFTGATE_WEBHOOK_SECRET."));
  for (const { path, lines } of carriedOver(config.folder)) {
    const what =
      lines.length > 0
        ? "Your own lines of its system text are added to the judge's"
        : "Your own questions in it are still asked";
    findings.push(
      warn(
        "prompts",
        `${path} is a retired prompt. ${what}. Move what you need to prompts/judge.yaml or to rubric in policy.yaml, and delete the file.`,
      ),
    );
  }
  return [...findings, ...loweredBlocks(config)];
}
