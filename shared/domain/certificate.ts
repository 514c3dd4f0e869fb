import { z } from "zod";

/** What is fixed before any label is seen. */
export const Terms = z.object({
  profile: z.string(),
  pipeline_hash: z.string(),
  max_false_allow: z.number().describe("The bound on the share of auto-sent replies that are bad."),
  confidence: z.number(),
  days: z.number().describe("How long the certificate lasts."),
});
export type Terms = z.infer<typeof Terms>;

export const Certificate = Terms.extend({
  format: z.literal([1, 2]),
  id: z.string(),
  min_score: z.number().describe("The threshold of format 1. It is 0 in format 2."),
  min_confidence: z.number().optional().describe("The threshold of format 2, on a verdict's confidence."),
  auto_send_share: z.number().describe("The share of the sampled traffic that it would send."),
  labelled: z.int().describe("How many of the labelled drafts it would send."),
  bad: z.int(),
  issued_at: z.string(),
  expires_at: z.string(),
});
export type Certificate = z.infer<typeof Certificate>;

/** The audits of the period in which the sequential test tripped. */
export const Revocation = z.object({
  at: z.number(),
  audited: z.int(),
  bad: z.int(),
  check_ids: z.array(z.string()).optional().describe("Up to 20 of the bad replies."),
});
export type Revocation = z.infer<typeof Revocation>;

/** A random sample that is being labelled for a certificate. */
export interface Study extends Terms {
  /** Format 1 had scores in place of confidences. Its pipeline hash is of another judge, so it is never concluded. */
  format: 1 | 2;
  /** The drafts that count. */
  sample: [id: string, confidence: number][];
  /** Drafts that would not be auto-sent. They are mixed in so that a labeller cannot guess the verdict, and do not count. */
  decoys: string[];
  /** The confidences to test, from strict to loose, each with the share of traffic that it would send. */
  thresholds: [confidence: number, share: number][];
}

export type SequentialTest = Record<"per_bad" | "per_good" | "limit" | "period", number>;
