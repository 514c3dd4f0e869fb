import { z } from "zod";
import { isObject } from "../basics/json.ts";
import { AnyObject, type CheckRequest, Source, Turn } from "./check-request.ts";
import { FailureReason } from "./failure.ts";
import { Cleared, Issue } from "./issue.ts";
import { MessageSchema, PlainText, TextLanguage } from "./text.ts";
import { Claim, Grounding, Team, Tier, Verdict } from "./verdict.ts";

/** What the context loader adds to a request. */
export const Loaded = z.object({
  history: z.array(Turn).optional(),
  customer_context: AnyObject.optional(),
  sources: z.array(Source).optional(),
});
export type Loaded = z.infer<typeof Loaded>;

/** The risk as far as words show it. */
export const Risk = Verdict.shape.risk.extend({
  escalation: z.object({ team: Team, trigger: z.string() }).nullable(),
  /** The tier that the policy's own topic words and the request's actions give. No model lowers it. */
  floor: Tier,
});
export type Risk = z.infer<typeof Risk>;

export const ContextOutput = z.object({
  draft: PlainText,
  draft_language: TextLanguage,
  customer_language: TextLanguage,
  risk: Risk,
  loaded: Loaded,
  /** True when an endpoint was asked, so that the same request may give another verdict later. */
  used_endpoints: z.boolean(),
  failed_required: z.array(z.string()),
  /** Why a `send` must not go out by itself. */
  cautions: z.array(MessageSchema),
  warnings: z.array(z.string()),
});
export type ContextOutput = z.infer<typeof ContextOutput>;

export const RulesOutput = z.object({ issues: z.array(Issue), revision: z.string().nullable() });
export type RulesOutput = z.infer<typeof RulesOutput>;

export const Usage = z.object({
  requests: z.number(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number().nullable(),
  validation_errors: z.array(z.string()),
});
export type Usage = z.infer<typeof Usage>;

export const ScorerOutput = z.object({
  scored_by: z.enum(["primary", "fallback", "builtin"]),
  model: z.string(),
  issues: z.array(Issue),
  cleared: z.array(Cleared),
  /** The draft's claims as the model and code's verification leave them. Null when no model read them. */
  claims: z.array(Claim).nullable(),
  /** What a wrong reply could cost. Null when the tier stays as the words gave it. */
  stakes: Tier.nullable(),
  specialist: Team.nullable(),
  /** Why a person must review it even if no issue was found. */
  doubts: z.array(MessageSchema),
  /** Why a `send` must not go out by itself. */
  cautions: z.array(MessageSchema),
  /** Policy flags and profile questions that only a model can judge, when none did. */
  unjudged: z.array(z.string()),
  revision: z.string().nullable(),
  missing_information: z.array(z.string()),
  warnings: z.array(z.string()),
  fallback_reason: FailureReason.nullable(),
  usage: Usage,
});
export type ScorerOutput = z.infer<typeof ScorerOutput>;

export const GroundingOutput = Grounding.extend({
  issues: z.array(Issue),
  /** Where each figure that grounding worked out for itself starts in the draft's plain text. */
  derived: z.array(z.number()),
  /** True when its claims' words were not weighed, since the sources are in another language. */
  is_translated: z.boolean(),
});
export type GroundingOutput = z.infer<typeof GroundingOutput>;

export const AggregatorOutput = Verdict.pick({
  decision: true,
  score: true,
  criteria: true,
  confidence: true,
  issues: true,
  cleared: true,
  risk: true,
  suggested_revision: true,
  missing_information: true,
}).extend({
  reasons: z.array(MessageSchema),
  specialist: Team.nullable(),
});
export type AggregatorOutput = z.infer<typeof AggregatorOutput>;

/** A request and what was loaded for it, with filler in place of secrets, cards and government ids. Empty when the router failed. */
export interface Stored {
  request?: Partial<CheckRequest>;
  loaded?: Loaded;
  /** Of a validation: the name of each tool call, valid or not. */
  tool_names?: string[];
}

export const RouterOutput = z.object({
  verdict: Verdict,
  stored: z.custom<Stored>(isObject),
  /** False when the same request deserves a new check. */
  repeatable: z.boolean(),
});
export type RouterOutput = z.infer<typeof RouterOutput>;
