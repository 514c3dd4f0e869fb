import { hashOf } from "../basics/hash.ts";
import type { CheckRequest } from "../domain/check-request.ts";
import { type IssueCode, isAtLeast } from "../domain/issue.ts";
import type { Check } from "../domain/submission.ts";
import { Team, type Verdict } from "../domain/verdict.ts";
import { hasFallenBack } from "../evaluation/counts.ts";
import type { Config } from "../policy/config.ts";
import { holdsFiller } from "../reading/sensitive/scrub.ts";
import { hasHole } from "../reading/text/holes.ts";
import { isHtml } from "../reading/text/markup.ts";
import { submissionOf } from "./submission.ts";

/** A person must hear of these, or no change of the text can cure them. */
const NEVER_MENDED: string[] = [
  "secret_leak",
  "pii_leak",
  "pii_to_third_party",
  "internal_data_leak",
  "prompt_injection",
  "needs_specialist",
  "forbidden_action",
  "missing_context",
  "missing_attachment",
] satisfies IssueCode[];

/** The revision that may cure every fault of a held draft, or undefined when there is none. */
export function mendedText(draft: string, verdict: Verdict): string | undefined {
  const { suggested_revision: text, issues, cleared, route, audit } = verdict;
  const faults = issues.filter(({ severity }) => isAtLeast(severity, "medium"));
  const isForAPerson =
    Team.safeParse(route.team).success ||
    issues.some(({ code, needs }) => needs || NEVER_MENDED.includes(code)) ||
    cleared.some(({ code }) => code === "prompt_injection");
  const curesAll = issues.length > 0 && (audit.model !== "builtin" || faults.every(({ edit }) => edit));
  if (!text || isForAPerson || hasFallenBack(audit) || !curesAll) return undefined;
  // A caller sends it in the draft's place, so it must be whole and in the same format.
  return holdsFiller(text) || hasHole(text, draft) || isHtml(text) !== isHtml(draft) ? undefined : text;
}

/** Reports list mended texts under this author. */
const MENDER = "auto_revise";

/**
 * The check of one attempt. Its id follows from the draft's, so that every process makes the same one. It has the
 * draft's deadline, and takes over a callback that waits for the final outcome.
 */
function checkOfAttempt(original: Check, draft_reply: string, attempt: number, config: Config): Check {
  const { id, trace_id, warnings, deadline_at, callback } = original;
  const { idempotency_key: _key, request_id: _id, author, ...ticket } = original.request;
  const team = typeof author === "object" ? author.team : undefined;
  const request: CheckRequest = {
    ...ticket,
    draft_reply,
    author: { name: MENDER, team },
    auto_revise: { max_attempts: 0 },
  };
  return {
    ...submissionOf("chk", { request, warnings }, config),
    id: `chk_${hashOf([id, attempt]).slice(0, 32)}`,
    trace_id,
    deadline_at,
    revises: id,
    callback: callback?.on === "verdict" ? undefined : callback,
  };
}

export const PENDING = Symbol("pending");

/** Gives a mended text's verdict, PENDING while it has none, or undefined when it cannot be checked. */
export type CheckAttempt<Waiting = never> = (check: Check) => Promise<Verdict | Waiting | undefined>;

export interface Revising {
  revised: Verdict["revised"];
  /** How many mended texts were checked. */
  attempts: number;
}

/** Mends a held draft and checks the new text, as often as the request or its profile allows. */
export async function revise<Waiting extends symbol = never>(
  original: Check,
  verdict: Verdict,
  config: Config,
  checkAttempt: CheckAttempt<Waiting>,
): Promise<Revising | Waiting> {
  const { request } = original;
  const { max_attempts } = request.auto_revise ?? config.profileOrDefault(request.profile).auto_revise;
  const texts = [request.draft_reply];
  for (let latest = verdict; texts.length <= max_attempts; ) {
    const text = mendedText(request.draft_reply, latest);
    if (text === undefined || texts.includes(text)) break;
    const checked = await checkAttempt(checkOfAttempt(original, text, texts.length, config));
    if (typeof checked === "symbol") return checked;
    if (!checked) break;
    const attempts = texts.push(text) - 1;
    const { decision, check_id, safe_to_send } = checked;
    if (decision === "send") return { attempts, revised: { text, attempts, check_id, safe_to_send } };
    latest = checked;
  }
  return { attempts: texts.length - 1, revised: null };
}
