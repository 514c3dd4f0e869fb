import { z } from "zod";

/** The last thing that happened to an item. Only `escalated` leaves it open. */
export const Review = z.object({
  outcome: z.enum(["approved", "asked_customer", "escalated", "rejected", "superseded", "closed_by_feedback"]),
  by: z.string().nullable().describe("The reviewer's login. Null when a newer draft or feedback closed the item."),
  at: z.string(),
  edited: z.boolean().optional(),
  override: z.boolean().optional().describe("A lead approved it in spite of a critical issue."),
  team: z.string().optional(),
  reason: z.string().optional(),
  unsent: z
    .object({ text: z.string().optional(), question: z.string().optional() })
    .optional()
    .describe("What the reviewer who escalated it had typed. It is not approved."),
  lapsed: z.boolean().optional().describe("The approval no longer holds."),
});
export type Review = z.infer<typeof Review>;
