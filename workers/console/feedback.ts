import { distance } from "fastest-levenshtein";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Labels } from "../../shared/domain/log-entry.ts";
import type { AuditLog } from "../../shared/domain/ports/audit-log.ts";
import type { Quality } from "../../shared/domain/ports/quality.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import { notFound, Refusal } from "../../shared/domain/refusal.ts";
import type { Feedback } from "../../shared/domain/review.ts";
import { isCheckId } from "../../shared/domain/submission.ts";
import type { Config } from "../../shared/policy/config.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";

export interface FeedbackPorts {
  config: Config;
  log: AuditLog;
  quality: Quality;
  records: Pick<Records, "read" | "readRecord">;
}

export function editOf(
  draft: string | undefined,
  final: string | undefined,
): Pick<Labels, "edit_distance" | "edit_share"> {
  if (draft === undefined || final === undefined) return {};
  const edit_distance = draft === final ? 0 : distance(draft, final);
  return { edit_distance, edit_share: Number((edit_distance / Math.max(draft.length, final.length)).toFixed(4)) };
}

/** Adds to what is known of a check. It never approves. Whoever judges the reply or gives its final text has dealt with it,
 * so that closes an ordinary item. The customer's `csat` and `reopened` close nothing. */
export async function recordFeedback(
  id: string,
  feedback: Feedback,
  allow: (profile: string) => void,
  { config, log, quality, records }: FeedbackPorts,
): Promise<void> {
  if (Object.keys(feedback).length === 0)
    throw new InputError(
      "invalid_request",
      "Give at least one of qa_decision, qa_score, final_text, issue_codes, reopened and csat.",
    );
  if (!isCheckId(id)) throw notFound();
  const [entry, record] = await Promise.all([log.read(id), records.readRecord(id)]);
  if (!entry && (await records.read(id)))
    throw new Refusal(409, "still_pending", "The check has no verdict yet. Send the feedback again in a moment.");
  if (!entry) throw notFound();
  allow(entry.profile);
  const { final_text, issue_codes, qa_decision, ...rest } = feedback;
  const agreesWithSending = qa_decision === "send" || (qa_decision === "edit" && record?.review?.edited);
  const isDealtWith = [final_text, issue_codes, qa_decision, rest.qa_score].some((given) => given !== undefined);
  await log.note(id, {
    labels: {
      ...rest,
      ...(qa_decision && { qa_decision, labelled_in: "feedback" }),
      qa_issue_codes: issue_codes,
      ...editOf(record?.stored.request?.draft_reply, final_text),
    },
    final_text: final_text && scrubbed(final_text, config.profileOrDefault(entry.profile).allow.values),
    review: isDealtWith ? { outcome: "closed_by_feedback", by: null, at: new Date().toISOString() } : undefined,
    withdraws: qa_decision !== undefined && !agreesWithSending,
  });
  await quality.recount(id);
}
