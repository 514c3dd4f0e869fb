import type { CheckRecord, Result } from "../../shared/domain/check-record.ts";
import { isVerdict } from "../../shared/domain/check-record.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { AuditLog } from "../../shared/domain/ports/audit-log.ts";
import type { Decided, Items } from "../../shared/domain/ports/items.ts";
import type { Quality } from "../../shared/domain/ports/quality.ts";
import type { Records } from "../../shared/domain/ports/records.ts";
import { notFound, Refusal } from "../../shared/domain/refusal.ts";
import { currentResult } from "../../shared/domain/release.ts";
import type { ReviewAction, ReviewItem, User } from "../../shared/domain/review.ts";
import type { Review } from "../../shared/domain/review-outcome.ts";
import { deliveriesFor } from "../../shared/domain/review-routing.ts";
import type { Stored } from "../../shared/domain/stage-outputs.ts";
import { isRecordId } from "../../shared/domain/submission.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import type { Config } from "../../shared/policy/config.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import { hasHole } from "../../shared/reading/text/holes.ts";
import type { Logger } from "../../shared/runtime/telemetry/logger.ts";
import type { Metrics } from "../../shared/runtime/telemetry/metrics.ts";
import type { Recheck } from "./approval.ts";
import { candidateOf, requireActionable, requireApprovable } from "./approval.ts";
import { editOf } from "./feedback.ts";

export interface ItemActionPorts {
  config: Config;
  records: Pick<Records, "readRecord">;
  items: Items;
  log: AuditLog;
  quality: Quality;
  recheck: Recheck;
  metrics: Pick<Metrics, "reviewed">;
  logger: Logger;
}

/** All that a reviewer sees of one check or validation. */
export interface ItemDetails extends Stored {
  result: Result;
  /** Null when it waits for nobody. */
  item: ReviewItem | null;
  /** The indexes of the issues that are marked as false alarms. */
  false_alarms: number[];
}

/** What reviewers do. The pages and the API both go through it. Each method throws a Refusal or an InputError. */
export interface ItemActions {
  open(id: string): Promise<ItemDetails>;
  act(id: string, action: ReviewAction, user: User): Promise<Result>;
  markFalseAlarm(id: string, index: number, isMarked: boolean): Promise<void>;
}

const taken = (): Refusal =>
  new Refusal(409, "already_decided", "This item is closed, or someone else has just acted on it. Read it again.");

function textFor({ action, text }: ReviewAction, verdict: Verdict, { request }: Stored): string | undefined {
  if (action === "ask_customer") return text;
  if (action !== "edit" && text !== undefined)
    throw new InputError("invalid_request", "text goes only with the actions edit and ask_customer.");
  const [chosen, lack] =
    action === "approve"
      ? [request?.draft_reply, "The draft was not stored, since its check failed. Use edit."]
      : action === "use_revision"
        ? [verdict.suggested_revision, "This check has no suggested revision. Use edit."]
        : [text, "text is missing: give the new reply."];
  if (!chosen) throw new InputError("invalid_request", lack);
  return chosen;
}

const wasEscalated = ({ result, review }: CheckRecord): boolean =>
  result.decision === "escalate" || review?.outcome === "escalated";

type Settled = Omit<Decided, "review"> & { review: Omit<Review, "by" | "at"> };

export function createItemActions({
  config,
  records,
  items,
  log,
  quality,
  recheck,
  metrics,
  logger,
}: ItemActionPorts): ItemActions {
  async function read(id: string): Promise<CheckRecord> {
    const record = isRecordId(id) ? await records.readRecord(id) : undefined;
    if (!record) throw notFound();
    return record;
  }

  function escalation(
    { team, text, question }: ReviewAction,
    item: ReviewItem,
    { onClose, review }: CheckRecord,
  ): Settled {
    if (!team) throw new InputError("invalid_request", "team is missing: name the team to escalate to.");
    const subject = { decision: "escalate", team, profile: item.profile };
    const typed = scrubbed({ text, question }, config.profileOrDefault(item.profile).allow.values);
    const unsent = { text: typed.text ?? review?.unsent?.text, question: typed.question ?? review?.unsent?.question };
    return {
      review: { outcome: "escalated", team, ...((unsent.text || unsent.question) && { unsent }) },
      labels: { qa_decision: "escalate", review_outcome: "escalated" },
      moved: {
        item: { ...item, queues: [...item.queues.filter((queue) => queue === "incidents"), team], turn: item.turn + 1 },
        onOpen: deliveriesFor("escalated", subject, config),
        onClose: [...new Set([...onClose, ...deliveriesFor("reviewed", subject, config)])],
      },
    };
  }

  async function approval(action: ReviewAction, verdict: Verdict, record: CheckRecord, user: User): Promise<Settled> {
    if (record.isSuperseded)
      throw new Refusal(409, "superseded", "A newer draft has come in for this ticket. Reject this one.");
    const draft = record.stored.request?.draft_reply;
    const text = textFor(action, verdict, record.stored);
    if (text !== undefined && hasHole(text, draft))
      throw new Refusal(422, "has_hole", "Something was cut out of the text. Fill the gap, or take out what is left.", {
        text: scrubbed(text),
      });
    const candidate = text === undefined ? undefined : await candidateOf(text, verdict, record.stored, recheck);
    const override = candidate && requireApprovable(candidate, verdict, action, user);
    const edited = text !== draft;
    return {
      review: {
        outcome: action.action === "ask_customer" ? "asked_customer" : "approved",
        edited,
        ...(override && { override }),
      },
      // A specialist's approval does not say that the ticket needed no specialist.
      labels: { qa_decision: wasEscalated(record) ? "escalate" : edited ? "edit" : "send", ...editOf(draft, text) },
      approved_text: text,
    };
  }

  function settle(action: ReviewAction, item: ReviewItem, record: CheckRecord, user: User): Settled | Promise<Settled> {
    // Rejecting is the only way to close an escalation whose draft was replaced, so there it does not fault the draft.
    const qa_decision = record.isSuperseded && wasEscalated(record) ? "escalate" : "block";
    if (action.action === "reject") return { review: { outcome: "rejected" }, labels: { qa_decision } };
    if (action.action === "close") return { review: { outcome: "rejected" }, labels: {} };
    if (action.action === "escalate") return escalation(action, item, record);
    if (isVerdict(record.result)) return approval(action, record.result, record, user);
    if (action.action !== "approve")
      throw new InputError("invalid_request", "action must be approve, escalate, reject or close for a validation.");
    requireActionable(record.result, action);
    return { review: { outcome: "approved" }, labels: {} };
  }

  return {
    async open(id) {
      const record = await read(id);
      const marked = (await log.read(id))?.false_alarms ?? {};
      return {
        result: currentResult(record),
        item: record.item ?? null,
        ...record.stored,
        false_alarms: Object.keys(marked).map(Number),
      };
    },

    async act(id, action, user) {
      const record = await read(id);
      const { item } = record;
      if (!item || (action.turn ?? item.turn) !== item.turn) throw taken();
      const settled = await settle(action, item, record, user);
      const reason = action.reason?.trim() ? scrubbed(action.reason.trim()) : undefined;
      const decided: Decided = {
        ...settled,
        review: { ...settled.review, by: user.name, at: new Date().toISOString(), reason },
        labels: {
          ...settled.labels,
          ...(action.action !== "close" && { labelled_in: "review" }),
          qa_score: action.qa_score,
          reviewer: user.name,
        },
      };
      if (!(await items.decide(item, decided))) throw taken();
      if (isVerdict(record.result)) await quality.recount(id);
      metrics.reviewed(action.action);
      logger.info(
        { id, outcome: decided.review.outcome, override: decided.review.override, by: user.name },
        "reviewed",
      );
      return currentResult(await read(id));
    },

    async markFalseAlarm(id, index, isMarked) {
      const { result } = await read(id);
      const issue = isVerdict(result) ? result.issues[index] : undefined;
      if (!issue) throw new Refusal(404, "not_found", "The check has no issue at this index. They count from 0.");
      await log.markFalseAlarm(id, index, isMarked ? issue.code : undefined);
      await quality.recount(id);
    },
  };
}
