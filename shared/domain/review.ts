import { z } from "zod";
import { Names, ReplyText } from "./check-request.ts";
import { Decision, Team, Tier, Topic } from "./verdict.ts";

export const REVIEW_QUEUES = ["operator", "qa", ...Team.options, "incidents", "blocked", "actions"] as const;
export const ReviewQueue = z.enum(REVIEW_QUEUES);
export type ReviewQueue = z.infer<typeof ReviewQueue>;

/** What a queue shows of one open item. */
export const ReviewItem = z.object({
  id: z.string().describe("The id of the check or the validation."),
  queues: z.array(ReviewQueue),
  turn: z.int().describe("Goes up when the item is escalated."),
  received_at: z.string(),
  due_at: z.string().describe("The SLA, or the end of the wait that its risk tier allows if that comes sooner."),
  ticket_id: z.string().nullable(),
  profile: z.string(),
  topic: Topic.nullable(),
  tier: Tier,
  decision: z.string(),
  score: z.number().nullable(),
  codes: z.array(z.string()),
  excerpt: z.string(),
});
export type ReviewItem = z.infer<typeof ReviewItem>;

export const ItemQuery = z.object({
  queue: ReviewQueue.optional().describe("Every queue when absent."),
  ticket: z.string().max(500).optional().describe("A part of a ticket id."),
  tier: Tier.optional(),
  topic: Topic.optional(),
  code: z.string().max(200).optional(),
  profile: z.string().max(200).optional(),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(200).default(50),
});
export type ItemQuery = z.infer<typeof ItemQuery>;

export const QueueCounts = z.record(ReviewQueue, z.object({ open: z.int(), overdue: z.int() }));
export type QueueCounts = z.infer<typeof QueueCounts>;

const Score = z.number().min(0).max(100);

export const ReviewAction = z.strictObject({
  action: z
    .enum(["approve", "use_revision", "edit", "ask_customer", "escalate", "reject", "close"])
    .describe("close rejects the item without judging its draft, so it gives no label."),
  text: ReplyText.optional().describe(
    "The new reply for edit, the question for ask_customer, or an unfinished edit that escalate hands on.",
  ),
  question: ReplyText.optional().describe("An unsent question that escalate hands on."),
  seen: z
    .array(z.string())
    .optional()
    .describe(
      "The codes of the faults that the person has been shown and accepts. When it is given, an approval is refused for any other critical issue, new high issue, or fault of a model's output.",
    ),
  team: Team.optional().describe("For escalate."),
  reason: z.string().max(2000).optional().describe("A lead needs one to override a block."),
  qa_score: Score.optional(),
  turn: z.int().optional().describe("The item's turn when it was read. The action is refused if it has moved on."),
});
export type ReviewAction = z.infer<typeof ReviewAction>;

export const Feedback = z.object({
  qa_decision: Decision.optional().describe("What a person says that the decision should have been."),
  qa_score: Score.optional(),
  final_text: ReplyText.optional().describe("What was sent in the end."),
  issue_codes: Names.pipe(
    z.array(z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, "must be an issue code, such as rude_tone.")).max(50),
  )
    .optional()
    .describe("The issues that a person found."),
  reopened: z.boolean().optional(),
  csat: z.int().min(1).max(5).optional(),
});
export type Feedback = z.infer<typeof Feedback>;

export const UserRole = z.enum(["reviewer", "lead"]);
export const User = z.object({ name: z.string(), role: UserRole });
export type User = z.infer<typeof User>;

/** The kill switch, while it is on. */
export const Stop = z.object({ by: z.string(), at: z.string(), reason: z.string().nullable() });
export type Stop = z.infer<typeof Stop>;
