import { inOrder } from "../../../shared/basics/in-order.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import type { LogEntry } from "../../../shared/domain/log-entry.ts";
import type { AuditLog } from "../../../shared/domain/ports/audit-log.ts";
import { addToReplay, emptyReplay } from "../../../shared/evaluation/replay.ts";
import { storedCase, withoutKnowledge } from "../../../shared/evaluation/stored-case.ts";
import { loadConfig } from "../../../shared/policy/config.ts";
import { currentConfigs } from "../../../shared/policy/edits.ts";
import { openCaseGate } from "../../case-gate.ts";
import { showRowError } from "../../output/notices.ts";
import { withAllRecords } from "../../with-store.ts";
import { showReplay } from "./summary.ts";

export interface ReplayOptions {
  policy?: string;
  model?: string;
  since: number;
  profile?: string;
  limit?: number;
  replies?: string;
  concurrency: number;
  json?: boolean;
}

async function* chosen(
  log: AuditLog,
  { since, profile, limit = Number.POSITIVE_INFINITY }: ReplayOptions,
): AsyncGenerator<LogEntry> {
  let count = 0;
  for await (const entry of log.entries(since)) {
    if (profile !== undefined && entry.profile !== profile) continue;
    yield entry;
    if (++count >= limit) return;
  }
}

/** Gives the exit status. */
export async function replay(options: ReplayOptions): Promise<number> {
  // What endpoints gave at the time is in the stored request. Asking them again would give today's order status.
  const config = loadConfig({
    policyFile: options.policy,
    policy: { context: { endpoints: [] } },
    env: { ...process.env, DRAFTGATE_MODEL: options.model ?? process.env.DRAFTGATE_MODEL },
  });
  const result = emptyReplay();

  await withAllRecords(async ({ log, policies }) => {
    const gate = await openCaseGate(await currentConfigs(config, policies)(), options.replies, policies);
    await inOrder(
      chosen(log, options),
      gate.atOnce(options.concurrency),
      async (entry) => {
        const found = storedCase(entry, withoutKnowledge(await log.texts(entry.check_id)));
        const checked = await (found && gate.check(found))?.catch((error) => {
          if (error instanceof InputError) return error;
          throw error;
        });
        return { entry, found, checked };
      },
      ({ entry, found, checked }) => {
        if (!found || !checked) result.skipped++;
        else if (checked instanceof InputError) {
          result.errors++;
          showRowError(entry.check_id, checked);
        } else addToReplay(result, entry, found, checked.verdict);
      },
    );
  });
  console.log(options.json ? JSON.stringify(result) : showReplay(result));
  return result.errors > 0 ? 2 : 0;
}
