import { inOrder } from "../../shared/basics/in-order.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { LogEntry } from "../../shared/domain/log-entry.ts";
import type { AuditLog } from "../../shared/domain/ports/audit-log.ts";
import { addToReplay, emptyReplay, type Move, type Replay } from "../../shared/evaluation/replay.ts";
import { dollars } from "../../shared/evaluation/statistics.ts";
import { storedCase, withoutKnowledge } from "../../shared/evaluation/stored-case.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { currentConfigs } from "../../shared/policy/edits.ts";
import { firstOf, showTable } from "../output/lists.ts";
import { showRowError } from "../output/notices.ts";
import { withAllRecords } from "../with-store.ts";
import { openCaseGate } from "./eval/case-gate.ts";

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

const SHOWN = 30;

function showMove({
  check_id,
  ticket_id,
  from,
  to,
  added,
  removed,
  sources,
  accepts,
  change,
  fell_back,
}: Move): string {
  const notes = [
    [...added.map((code) => `+${code}`), ...removed.map((code) => `-${code}`)].join(" "),
    sources.added.length > 0 && `new sources: ${sources.added.join(", ")}`,
    sources.removed.length > 0 && `sources that are gone: ${sources.removed.join(", ")}`,
    accepts && `${change}: a person's label accepts ${accepts.join(" or ")}`,
    fell_back && "a model or stage failed in one run",
  ];
  return [`${ticket_id ?? check_id}: ${from} → ${to}`, ...notes].filter(Boolean).join("; ");
}

function showReplay({
  checks,
  skipped,
  errors,
  other_sources,
  labelled,
  auto_send,
  cost_usd,
  transitions,
  moves,
}: Replay): string {
  const changed = (change: Move["change"]): number => moves.filter((move) => move.change === change).length;
  const weight = ({ change, to }: Move): number => (change === "regressed" ? 3 : change ? 2 : Number(to === "send"));
  return [
    `${checks} checks replayed for ${dollars(cost_usd)}, and ${moves.length} would move. Nothing was delivered or changed.`,
    skipped + errors > 0 &&
      `Left out: ${skipped} whose texts are no longer kept, and ${errors} that the policy refuses.`,
    moves.length > 0 &&
      showTable(
        ["before → now", "checks"],
        Object.entries(transitions)
          .sort((a, b) => b[1] - a[1])
          .map(([move, count]) => [move.replace(">", " → "), count]),
      ),
    other_sources > 0 && `For ${other_sources}, the knowledge base now gives other articles.`,
    `Fit for auto-send: ${auto_send.before} before, ${auto_send.after} now.`,
    `People labelled ${labelled}. Of those that move, ${changed("fixed")} now agree with them, and ${changed("regressed")} got worse.`,
    ...firstOf(
      "ticket or check: before → now; what changed",
      moves.toSorted((a, b) => weight(b) - weight(a)).map(showMove),
      SHOWN,
      "in --json",
    ),
  ]
    .filter(Boolean)
    .join("\n");
}

async function* chosen(
  log: AuditLog,
  { since, profile, limit = Number.POSITIVE_INFINITY }: ReplayOptions,
): AsyncGenerator<LogEntry> {
  let count = 0;
  for await (const entry of log.entries(since)) {
    if (entry.profile !== (profile ?? entry.profile)) continue;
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
  const hint =
    "There is no check to replay. Replay reads what the fleet has checked since --since, 7d by default, so check REDIS_URL too. For a file, use draftgate check --policy.";
  console.log(
    options.json
      ? JSON.stringify(result)
      : result.checks + result.skipped + result.errors > 0
        ? showReplay(result)
        : hint,
  );
  return result.errors > 0 ? 2 : 0;
}
