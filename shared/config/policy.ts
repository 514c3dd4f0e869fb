import { RE2JS } from "re2js";
import { z } from "zod";
import { ActionNames } from "../contracts/check-request.ts";
import { Criterion, Severity } from "../contracts/issue.ts";
import { Team, Tier } from "../contracts/verdict.ts";
import { LANGUAGES } from "../text/word-list.ts";
import { DeliverySettings } from "./delivery.ts";

const Text = z.string().min(1);
const Texts = z.array(Text).default([]);
const Percent = z.number().min(0).max(100);
const Minutes = z.number().min(0).max(1_000_000);
const Days = z.number().min(1).max(36_500);
const Identifier = z.string().regex(/^[a-z][a-z0-9_]*$/, "must be a name in snake_case, such as no_medical_advice.");

const Pattern = Text.check((context) => {
  try {
    RE2JS.compile(context.value);
  } catch (error) {
    context.issues.push({
      code: "custom",
      input: context.value,
      continue: true,
      message: `is not an RE2 pattern (no lookahead or backreferences): ${(error as Error).message}.`,
    });
  }
});

const ForbiddenPhrase = z
  .strictObject({
    phrase: Text.optional(),
    pattern: Pattern.optional(),
    severity: Severity.optional(),
    fix: Text.optional(),
  })
  .refine(
    ({ phrase, pattern }) => (phrase === undefined) !== (pattern === undefined),
    "needs either phrase or pattern.",
  );

export const RubricQuestion = z.strictObject({
  id: Identifier,
  question: Text,
  criterion: Criterion.default("policy"),
  severity: Severity.default("medium"),
  message: Text.optional(),
  fix: Text.optional(),
});

/** What a profile can set. The top level of policy.yaml is the profile named `default`. */
export const ProfileSettings = z.strictObject({
  language: z.enum(["auto", ...LANGUAGES]).default("auto"),
  weights: z
    .strictObject({
      accuracy: Percent.default(30),
      completeness: Percent.default(20),
      actionability: Percent.default(15),
      policy: Percent.default(15),
      tone: Percent.default(10),
      privacy: Percent.default(10),
    })
    .refine(
      (weights) => Math.abs(Object.values(weights).reduce((sum, weight) => sum + weight) - 100) < 1e-6,
      "must add up to 100.",
    )
    .prefault({}),
  thresholds: z
    .strictObject({ review_below: Percent.default(70), edit_below: Percent.default(85) })
    .refine(
      ({ review_below, edit_below }) => review_below <= edit_below,
      "must have review_below at or under edit_below.",
    )
    .prefault({}),
  auto_send: z
    .strictObject({
      enabled: z.boolean().default(true),
      tiers: z.array(Tier).default(["low"]),
      scored_by: z.array(z.enum(["primary", "fallback", "builtin"])).default(["primary"]),
      require_certificate: z.boolean().default(false),
      audit_share: z.number().min(0).max(1).default(0.02),
    })
    .prefault({}),
  shadow: z.boolean().default(false),
  review: z
    .strictObject({
      enabled: z.boolean().default(true),
      due_minutes: z
        .strictObject({ high: Minutes.default(30), medium: Minutes.default(120), low: Minutes.default(240) })
        .prefault({}),
    })
    .prefault({}),
  flags: z.record(Identifier, z.boolean()).default({}),
  severities: z.record(Identifier, z.enum([...Severity.options, "off"])).default({}),
  allow: z.strictObject({ contacts: Texts, values: Texts, links: Texts }).prefault({}),
  forbidden_phrases: z
    .array(
      z.union([Text, ForbiddenPhrase], "must be a phrase, or have phrase or pattern, and optionally severity and fix."),
    )
    .default([]),
  allowed_actions: ActionNames.optional(),
  forbidden_actions: ActionNames.default([]),
  goodwill_limit: z.number().min(0).default(0),
  topic_words: z.partialRecord(Team, z.array(Text)).default({}),
  rubric: z.array(RubricQuestion).max(30).default([]),
});
export type ProfileSettings = z.infer<typeof ProfileSettings>;

export const ContextEndpoint = z
  .strictObject({
    name: Identifier,
    url: z
      .string()
      .regex(/^https?:\/\/[^/{}?#]+[/?]/, "must start with http:// or https://, a fixed host and a path.")
      .refine((url) => !url.includes("{{"), "takes single braces, such as {ticket_id}."),
    /** Header name to the name of the environment variable that holds its value. */
    headers_from_env: z.record(Text, Text).default({}),
    required: z.boolean().default(false),
    timeout_ms: z.int().positive().max(25_000).default(3000),
    cache_seconds: z.number().min(0).default(10),
    /** Field of customer_context to its dotted path in the answer. */
    fields: z.record(Text, Text).default({}),
    owns: Texts,
    history: z
      .strictObject({
        items: z.string().default(""),
        text: Text.default("text"),
        role: Text.default("role"),
        at: Text.optional(),
        roles: z.record(z.string(), z.enum(["customer", "agent", "note"])).default({}),
        next_page: Text.optional(),
        page_parameter: Text.default("page"),
        max_pages: z.int().positive().default(10),
      })
      .optional(),
  })
  .refine(({ owns, fields }) => owns.every((field) => Object.hasOwn(fields, field)), {
    path: ["owns"],
    error: "may name only what is under fields.",
  });
export type ContextEndpoint = z.infer<typeof ContextEndpoint>;

export const EndpointSettings = z
  .strictObject({
    base_url: z.url("must be a URL such as https://api.openai.com/v1.").optional(),
    api_key_env: Text.optional(),
    output_mode: z.enum(["json_schema", "json_object", "prompt"]).default("json_schema"),
    max_tokens_field: z.enum(["max_completion_tokens", "max_tokens"]).default("max_completion_tokens"),
    max_output_tokens: z.int().positive().optional(),
    context_tokens: z.int().min(2000).default(100_000),
    timeout_ms: z.int().positive().default(20_000),
    requests_per_minute: z.int().positive().optional(),
    project: Text.optional(),
    extra_body: z.record(z.string(), z.unknown()).default({}),
    extra_headers: z.record(Text, z.string()).default({}),
    price: z.strictObject({ input_per_million: z.number().min(0), output_per_million: z.number().min(0) }).optional(),
  })
  // The reply's room comes out of the context, so a fixed default would leave a small model none for the ticket.
  .transform((settings) => ({
    ...settings,
    max_output_tokens: settings.max_output_tokens ?? Math.min(4000, Math.floor(settings.context_tokens / 4)),
  }));
export type EndpointSettings = z.infer<typeof EndpointSettings>;

export const PolicyFile = ProfileSettings.extend({
  profiles: z.record(z.string().regex(/^[\w-]+$/), z.record(z.string(), z.unknown()).nullable()).default({}),
  api_keys: z.array(z.strictObject({ env: Text, profiles: z.array(Text).min(1) })).default([]),
  context: z
    .strictObject({ knowledge_base: Text.optional(), endpoints: z.array(ContextEndpoint).default([]) })
    .prefault({}),
  models: z
    .strictObject({
      primary: EndpointSettings.prefault({}),
      fallback: EndpointSettings.prefault({}),
      daily_cap_usd: z.number().positive().optional(),
      breaker: z
        .strictObject({ failures: z.int().positive().default(5), pause_seconds: z.number().positive().default(30) })
        .prefault({}),
    })
    .prefault({}),
  grounding: z
    .strictObject({ local_model: Text.optional(), local_model_dtype: z.enum(["fp32", "fp16", "q8"]).default("fp32") })
    .prefault({}),
  delivery: DeliverySettings.prefault({}),
  retention_days: z
    .strictObject({ texts: Days.default(14), labelled: Days.default(90), audit: Days.default(90) })
    .prefault({}),
});
export type PolicyFile = z.infer<typeof PolicyFile>;
