import type { LogEntry } from "../domain/log-entry.ts";
import type { Counts } from "../domain/ports/quality.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { type Change, changeOf } from "./baseline.ts";
import { addCounts, hasFallenBack } from "./counts.ts";
import type { EvalCase } from "./eval-case.ts";

export interface Move {
  check_id: string;
  ticket_id: string | null;
  from: Decision;
  to: Decision;
  scores: [from: number, to: number];
  added: string[];
  removed: string[];
  /** The ids of the sources that only one of the two runs had. */
  sources: { added: string[]; removed: string[] };
  /** The decisions that agree with a person's label. Null, like `change`, when nobody labelled it. */
  accepts: Decision[] | null;
  change: Change | null;
  /** A model or a stage failed in one of the two runs, so the move may not be the policy's. */
  fell_back: boolean;
}

/** What `draftgate replay --json` prints. */
export interface Replay {
  checks: number;
  /** Checks whose texts are no longer kept. */
  skipped: number;
  /** Checks that the new policy refuses, such as those of a profile that it lacks. */
  errors: number;
  /** Checks for which the knowledge base now gives other articles. */
  other_sources: number;
  labelled: number;
  /** How many the policy would auto-send, with shadow mode, switches and certificates set aside. */
  auto_send: { before: number; after: number };
  cost_usd: number;
  /** By "FROM>TO". */
  transitions: Counts;
  moves: Move[];
}

export const emptyReplay = (): Replay => ({
  checks: 0,
  skipped: 0,
  errors: 0,
  other_sources: 0,
  labelled: 0,
  auto_send: { before: 0, after: 0 },
  cost_usd: 0,
  transitions: {},
  moves: [],
});

const countOf = (code: string, codes: string[]): number => codes.filter((each) => each === code).length;

const moreIn = (these: string[], those: string[]): string[] =>
  [...new Set(these)].filter((code) => countOf(code, these) > countOf(code, those));

export function addToReplay(replay: Replay, was: LogEntry, { accepts }: EvalCase, now: Verdict): void {
  const [from, to, isLabelled] = [was.decision, now.decision, accepts.length > 0];
  replay.checks++;
  replay.labelled += Number(isLabelled);
  replay.auto_send.before += Number(was.auto_send_eligible);
  replay.auto_send.after += Number(now.audit.auto_send_eligible);
  replay.cost_usd += now.audit.cost_usd ?? 0;
  const sources = { added: moreIn(now.audit.sources, was.sources), removed: moreIn(was.sources, now.audit.sources) };
  replay.other_sources += Number(sources.added.length + sources.removed.length > 0);
  if (from === to) return;
  const codes = now.issues.map(({ code }) => code);
  addCounts(replay.transitions, { [`${from}>${to}`]: 1 });
  replay.moves.push({
    check_id: was.check_id,
    ticket_id: now.ticket_id,
    from,
    to,
    scores: [was.score, now.score],
    added: moreIn(codes, was.issue_codes),
    removed: moreIn(was.issue_codes, codes),
    sources,
    accepts: isLabelled ? accepts : null,
    change: isLabelled ? changeOf(accepts.includes(from), accepts.includes(to), to) : null,
    fell_back: [was, now.audit].some(hasFallenBack),
  });
}
