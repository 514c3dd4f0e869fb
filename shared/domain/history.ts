import { z } from "zod";
import { timeOf } from "../basics/time.ts";
import { Decision, Tier, Topic } from "./verdict.ts";

const Text = z.string().max(500);

const Time = Text.refine(
  (text) => timeOf(text) !== undefined,
  "must be a date such as 2027-03-01, a time such as 2027-03-01T12:00:00Z, or a span such as 7d.",
);

/** A check is chosen when it fits every filter that is given. */
export const HistoryFilter = z.strictObject({
  author: Text.optional(),
  decision: Decision.optional(),
  held: z.boolean().optional().describe("true for any decision but send."),
  code: Text.optional().describe("The code of one of its issues."),
  tag: Text.optional(),
  topic: Topic.optional(),
  profile: Text.optional(),
  ticket_id: Text.optional().describe("A whole id, in any letter case."),
  contradicts: Text.optional().describe("The id of a source that the draft contradicts."),
  unsourced: z.boolean().optional().describe("true for a draft with claims, none of which a source speaks to."),
  reopened: z.boolean().optional(),
  since: Time.optional(),
  until: Time.optional().describe("A date includes its day. A time is left out."),
  q: Text.optional().describe("Words that the message, the draft or the final text has, in any letter case."),
});
export type HistoryFilter = z.infer<typeof HistoryFilter>;

export const HistoryQuery = HistoryFilter.extend({
  limit: z.int().min(1).max(1000).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}_chk_[0-9a-f]{32}$/, "must be the next_cursor of an earlier answer.")
    .optional(),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

export const Grouping = z.enum(["author", "tag", "code", "topic", "profile", "day", "week"]);
export type Grouping = z.infer<typeof Grouping>;

export const ReportQuery = HistoryFilter.extend({
  by: Grouping,
  limit: z.int().min(1).max(10_000).default(1000).describe("The most rows."),
});
export type ReportQuery = z.infer<typeof ReportQuery>;

/** One check in a list. Its three texts are null once their retention has ended. */
export const HistoryItem = z.object({
  check_id: z.string(),
  at: z.string(),
  ticket_id: z.string().nullable(),
  author: z.string().nullable(),
  tags: z.array(z.string()),
  profile: z.string(),
  topic: Topic,
  tier: Tier,
  decision: Decision,
  score: z.number(),
  issue_codes: z.array(z.string()),
  auto_sent: z.boolean(),
  review_outcome: z.string().nullable(),
  reviewer: z.string().nullable(),
  edit_distance: z.number().nullable(),
  reopened: z.boolean().nullable(),
  csat: z.number().nullable(),
  question: z.string().nullable().describe("What the customer asked, masked and cut short."),
  reply: z.string().nullable().describe("The start of the final text, or else of the draft, masked."),
});
export type HistoryItem = z.infer<typeof HistoryItem>;

export const HistoryPage = z.object({ items: z.array(HistoryItem), next_cursor: z.string().nullable() });
export type HistoryPage = z.infer<typeof HistoryPage>;
