import { RE2JS } from "re2js";
import { z } from "zod";
import { READER_LANGUAGES } from "../messages/catalog.ts";
import { ActionNames, AutoRevise } from "./check-request.ts";
import { CompanyRules } from "./company-rule.ts";
import { Criterion, Severity } from "./issue.ts";
import { Team, Tier } from "./verdict.ts";

export const TextSetting = z.string().min(1);
export const TextsSetting = z.array(TextSetting).default([]);
const Percent = z.number().min(0).max(100);
const Minutes = z.number().min(0).max(1_000_000);
export const IdentifierSetting = z
  .string()
  .regex(/^[a-z][a-z0-9_]*$/, "must be a name in snake_case, such as no_medical_advice.");

const Pattern = TextSetting.check((context) => {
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
    phrase: TextSetting.optional(),
    pattern: Pattern.optional(),
    severity: Severity.optional(),
    fix: TextSetting.optional(),
  })
  .refine(
    ({ phrase, pattern }) => (phrase === undefined) !== (pattern === undefined),
    "needs either phrase or pattern.",
  );

const RubricQuestion = z.strictObject({
  id: IdentifierSetting,
  question: TextSetting,
  criterion: Criterion.default("policy"),
  severity: Severity.default("medium"),
  message: TextSetting.optional(),
  fix: TextSetting.optional(),
});

const Grade = z.enum([...Severity.options, "off"]);

/** What a profile can set. The top level of policy.yaml is the profile named `default`. */
export const ProfileSettings = z.strictObject({
  language: z.enum(["auto", ...READER_LANGUAGES]).default("auto"),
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
  auto_revise: AutoRevise.prefault({}),
  shadow: z.boolean().default(false),
  review: z
    .strictObject({
      enabled: z.boolean().default(true),
      due_minutes: z
        .strictObject({ high: Minutes.default(30), medium: Minutes.default(120), low: Minutes.default(240) })
        .prefault({}),
    })
    .prefault({}),
  flags: z.record(IdentifierSetting, z.boolean()).default({}),
  severities: z
    .record(
      IdentifierSetting,
      z.union(
        [Grade, z.strictObject({ below_critical: Grade })],
        "must be low, medium, high, critical or off, or { below_critical: one of those }.",
      ),
    )
    .default({}),
  context: z.strictObject({ knowledge_base: TextSetting.optional() }).prefault({}),
  ticket_space: TextSetting.optional(),
  allow: z.strictObject({ contacts: TextsSetting, values: TextsSetting, links: TextsSetting }).prefault({}),
  forbidden_phrases: z
    .array(
      z.union(
        [TextSetting, ForbiddenPhrase],
        "must be a phrase, or have phrase or pattern, and optionally severity and fix.",
      ),
    )
    .default([]),
  company_rules: CompanyRules.default([]),
  allowed_actions: ActionNames.optional(),
  forbidden_actions: ActionNames.default([]),
  goodwill_limit: z.number().min(0).default(0),
  topic_words: z.partialRecord(Team, z.array(TextSetting)).default({}),
  rubric: z.array(RubricQuestion).max(30).default([]),
});
export type ProfileSettings = z.infer<typeof ProfileSettings>;

/** The files that leads have added to a profile's knowledge base. policy.yaml cannot name any. */
export const ProfileUploads = z.array(z.object({ name: z.string(), hash: z.string() }));

export type Profile = ProfileSettings & { name: string; uploads?: z.infer<typeof ProfileUploads> };

/** The severity that the profile gives a finding of this code, which would otherwise have the `usual` one. */
export function severityIn({ severities }: Profile, code: string, usual: Severity): Severity | "off" {
  const set = Object.hasOwn(severities, code) ? severities[code] : undefined;
  if (typeof set === "object") return usual === "critical" ? usual : set.below_critical;
  return set ?? usual;
}
