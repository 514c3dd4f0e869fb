import { z } from "zod";
import type { Message } from "../messages/catalog.ts";
import { textOf } from "../messages/catalog.ts";
import { FailureReason } from "./failure.ts";
import { Cleared, Criterion, Issue } from "./issue.ts";
import { Review } from "./review-outcome.ts";
import { MessageSchema, SpanSchema } from "./text.ts";

/** From the mildest to the strictest. */
export const DECISIONS = ["send", "edit", "review", "escalate", "block"] as const;
export const Decision = z.enum(DECISIONS);
export type Decision = z.infer<typeof Decision>;

export const Topic = z.enum(["billing", "legal", "security", "technical", "low_risk"]);
export type Topic = z.infer<typeof Topic>;

export const Tier = z.enum(["low", "medium", "high"]);
export type Tier = z.infer<typeof Tier>;

export const highestTier = (...tiers: Tier[]): Tier => Tier.options.findLast((tier) => tiers.includes(tier)) ?? "low";

export const Team = Topic.exclude(["low_risk"]);
export type Team = z.infer<typeof Team>;

export const Claim = z.object({
  text: z.string(),
  span: SpanSchema,
  status: z.enum(["supported", "unsupported", "contradicted"]),
  source_id: z.string().nullable(),
  quote: z.string().nullable(),
});
export type Claim = z.infer<typeof Claim>;

export const Grounding = z.object({
  risk: z.number().describe("0 to 1. Higher is more likely to hold an unsupported claim."),
  source_coverage: z
    .number()
    .nullable()
    .describe("Supported claims over claims that need a source. Null when none does."),
  claims: z.array(Claim),
});

export const Route = z.object({
  action: z.enum(["auto_send", "show_operator", "suggest_edit", "ask_customer", "human_review", "escalate", "block"]),
  team: z.enum([...Team.options, "qa"]).nullable(),
  reason: z.string(),
  wording: z.array(MessageSchema).optional().describe("The catalog's keys and values for each sentence of reason."),
  opens: z.enum(["task", "incident"]).optional().describe("For a block: an incident for a leak, else a task."),
});
export type Route = z.infer<typeof Route>;

/** A route's reason, in English and as messages. */
export const because = (wording: Message[]): Pick<Route, "reason" | "wording"> => ({
  reason: wording.map((each) => textOf(each)).join(" "),
  wording,
});

const Audit = z.object({
  trace_id: z.string(),
  input_hash: z.string(),
  prompt_version: z.string().describe("The versions of the gate's own prompts."),
  draft_prompt_version: z.string().nullable().describe("The request's prompt_version."),
  policy_version: z.string(),
  pipeline_hash: z.string().describe("Of the profile, prompts, rules and models. A certificate is bound to it."),
  auto_send_eligible: z
    .boolean()
    .describe("Whether the policy would auto-send it, with shadow mode, switches and certificates set aside."),
  needs_certificate: z.boolean(),
  profile: z.string(),
  revision_of: z.string().optional().describe("For a text that the gate mended: the original draft's check."),
  language: z
    .string()
    .describe("The draft's: the code of a language that has rules, such as en or ru, or other, or unknown."),
  model: z.string().describe("The model that scored, or builtin."),
  sources: z.array(z.string()),
  cost_usd: z.number().nullable().describe("Null when a provider gave no usage or the model has no known price."),
  tokens: z.object({ input: z.number(), output: z.number() }),
  model_requests: z.number(),
  fallback_reason: FailureReason.nullable(),
  validation_errors: z.array(z.string()),
  failed_stages: z.record(z.string(), FailureReason),
});

export const Verdict = z.object({
  schema_version: z.literal("1.0"),
  check_id: z.string(),
  ticket_id: z.string().nullable(),
  status: z.literal("done"),
  decision: Decision,
  safe_to_send: z.boolean().describe("The one field that an automation tests."),
  approved_text: z.string().nullable(),
  replayed: z.boolean(),
  score: z.number(),
  criteria: z.record(Criterion, z.object({ score: z.number(), weight: z.number() })),
  confidence: z
    .number()
    .describe("0 to 1, higher when a bad reply is less likely. It is an order, not a promised probability."),
  issues: z.array(Issue),
  cleared: z.array(Cleared).describe("The suspicions that the model cleared."),
  suggested_revision: z.string().nullable(),
  revised: z
    .object({
      text: z.string(),
      attempts: z.int(),
      check_id: z.string().describe("The mended text's own check, which decided send."),
      safe_to_send: z.boolean().describe("Whether the mended text may go out now with nobody reading it."),
    })
    .nullable()
    .describe("Set when the gate mended the draft, and the mended text passed."),
  missing_information: z.array(z.string()),
  risk: z.object({ topic: Topic, tier: Tier }),
  grounding: Grounding,
  route: Route,
  warnings: z.array(z.string()),
  metadata: z.unknown().optional(),
  review: Review.optional(),
  audit: Audit,
});
export type Verdict = z.infer<typeof Verdict>;

export const PendingVerdict = Verdict.pick({ schema_version: true, check_id: true, ticket_id: true }).extend({
  status: z.literal("pending"),
  safe_to_send: z.literal(false),
});
export type PendingVerdict = z.infer<typeof PendingVerdict>;
