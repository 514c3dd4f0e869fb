import type { Move, Replay } from "../../../shared/evaluation/replay.ts";
import { dollars } from "../../../shared/evaluation/statistics.ts";
import { firstOf, showTable } from "../../output/lists.ts";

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

export function showReplay({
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
  if (checks + skipped + errors === 0)
    return "There is no check to replay. Replay reads what the fleet has checked since --since, 7d by default, so check REDIS_URL too. For a file, use draftgate check --policy.";
  const changed = (change: Move["change"]): number => moves.filter((move) => move.change === change).length;
  // Moves that got worse come first, then other labelled ones, then those that would now be sent.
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
