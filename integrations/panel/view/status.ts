import type { Verdict } from "../../../shared/domain/verdict.ts";
import { isAbout } from "../core/checks.ts";
import { isBlank, needsCheck } from "../core/helpdesk.ts";
import { letsOut, standingOf } from "../core/standing.ts";
import type { Findings, LastCheck, Notice, PanelState } from "../core/state.ts";
import type { Words } from "./words.ts";

/** The top of the panel: where the reply stands, why, and what to do next. */
export interface Status {
  tone: "quiet" | "good" | "warning" | "stop";
  headline: string;
  lines: (string | undefined)[];
}

const status = (tone: Status["tone"], headline: string, ...lines: Status["lines"]): Status => ({
  tone,
  headline,
  lines,
});

function ofNotice(notice: Notice, { say }: Words): Status {
  switch (notice.kind) {
    case "refused": {
      const { status: code, detail } = notice;
      const advice = code === 401 || code === 403 ? "refused.key" : code === 413 ? "refused.size" : "refused.more";
      return status("stop", say("refused", { status: code }), say(advice, { detail }));
    }
    case "checking":
      return status("quiet", say("checking"));
    case "sent":
      return status("good", say("sent"));
    case "confirmed":
      return status("warning", say("confirmed"), say("press_send"));
    case "stale_fix":
    case "sent_unchecked":
      return status("warning", say(notice.kind));
    default:
      return status("stop", say(notice.kind), say(`${notice.kind}.more`));
  }
}

function ofCheck(check: LastCheck, verdict: Verdict, { reply, profile }: PanelState, words: Words): Status | undefined {
  const { say, term, reason } = words;
  const { decision, review, route } = verdict;
  const standing = standingOf(verdict);
  const by = review?.by ?? say("reviewer");
  if (standing === "approved" || standing === "question")
    return letsOut(verdict, check.text, reply.text)
      ? status("good", say(standing, { by }), say("press_send"))
      : status("warning", say(standing, { by }), say("approved.other"));
  if (!isAbout(check, reply.text) && !isBlank(reply.text)) return undefined;
  if (standing === "outdated") return status("warning", say("outdated"), say("outdated.more"));
  if (standing === "rejected" || standing === "escalated")
    return status(
      "stop",
      say(standing, { by, team: term(review?.team ?? "") }),
      review?.reason,
      say(`${standing}.more`),
    );
  if (decision === "send") return isBlank(reply.text) ? undefined : status("good", say("passed"), say("press_send"));
  return status("stop", say(`held.${decision}`), reason(route), say(profile?.reviews ? "held.wait" : "held.alone"));
}

/** The issues to show: the real check's while the box holds its text, or else the latest preview's. */
export function findingsOf({ reply, check, preview }: PanelState): Findings | undefined {
  if (!needsCheck(reply)) return undefined;
  if (!check?.verdict || !isAbout(check, reply.text)) return preview;
  const isApproved = check.verdict.review && letsOut(check.verdict, check.text, reply.text);
  if (isApproved) return undefined;
  return check.text === reply.text ? { text: check.text, verdict: check.verdict } : preview;
}

function whileTyping(state: PanelState, words: Words): Status {
  const { say } = words;
  const { reply, preview, previewFailure, profile } = state;
  const mode = profile?.shadow ? say("shadow") : undefined;
  if (isBlank(reply.text)) return status("quiet", say("empty"), mode);
  if (previewFailure?.kind === "unreachable") return status("warning", say("preview_down"), mode);
  if (previewFailure)
    return mode
      ? status("warning", say("refused", { status: previewFailure.status }), mode)
      : ofNotice(previewFailure, words);
  const count = findingsOf(state)?.verdict.issues.length ?? 0;
  if (count > 0) return status("warning", say("issues", { count }), mode);
  return preview ? status("good", say("clean"), mode ?? say("clean.more")) : status("quiet", say("looking"), mode);
}

export function statusOf(state: PanelState, words: Words): Status {
  const { notice, reply, check, profile } = state;
  if (notice) return ofNotice(notice, words);
  if (reply.isNote) return status("quiet", words.say("note"));
  return (
    (check?.verdict && !profile?.shadow && ofCheck(check, check.verdict, state, words)) || whileTyping(state, words)
  );
}
