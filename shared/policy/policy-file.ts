import { z } from "zod";
import { DeliverySettings } from "../domain/destination.ts";
import { IdentifierSetting, ProfileSettings, TextSetting, TextsSetting } from "../domain/profile.ts";

const Days = z.number().min(1).max(36_500);

export const ContextEndpoint = z
  .strictObject({
    name: IdentifierSetting,
    url: z
      .string()
      .regex(/^https?:\/\/[^/{}?#]+[/?]/, "must start with http:// or https://, a fixed host and a path.")
      .refine((url) => !url.includes("{{"), "takes single braces, such as {ticket_id}."),
    /** Header name to the name of the environment variable that holds its value. */
    headers_from_env: z.record(TextSetting, TextSetting).default({}),
    required: z.boolean().default(false),
    timeout_ms: z.int().positive().max(25_000).default(3000),
    cache_seconds: z.number().min(0).default(10),
    /** Field of customer_context to its dotted path in the answer. */
    fields: z.record(TextSetting, TextSetting).default({}),
    owns: TextsSetting,
    history: z
      .strictObject({
        items: z.string().default(""),
        text: TextSetting.default("text"),
        role: TextSetting.default("role"),
        at: TextSetting.optional(),
        roles: z.record(z.string(), z.enum(["customer", "agent", "note"])).default({}),
        next_page: TextSetting.optional(),
        page_parameter: TextSetting.default("page"),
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
    api_key_env: TextSetting.optional(),
    output_mode: z.enum(["json_schema", "json_object", "prompt"]).default("json_schema"),
    max_tokens_field: z.enum(["max_completion_tokens", "max_tokens"]).default("max_completion_tokens"),
    max_output_tokens: z.int().positive().optional(),
    context_tokens: z.int().min(2000).default(100_000),
    timeout_ms: z.int().positive().default(20_000),
    requests_per_minute: z.int().positive().optional(),
    project: TextSetting.optional(),
    extra_body: z.record(z.string(), z.unknown()).default({}),
    extra_headers: z.record(TextSetting, z.string()).default({}),
    price: z
      .strictObject({
        input_per_million: z.number().min(0),
        output_per_million: z.number().min(0),
        cache_read_per_million: z.number().min(0).optional(),
        cache_write_per_million: z.number().min(0).optional(),
      })
      .optional(),
  })
  // The reply's room comes out of the context, so a fixed default would leave a small model none for the ticket.
  .transform((settings) => ({
    ...settings,
    max_output_tokens: settings.max_output_tokens ?? Math.min(4000, Math.floor(settings.context_tokens / 4)),
  }));
export type EndpointSettings = z.infer<typeof EndpointSettings>;

const ApiKey = z
  .strictObject({ env: TextSetting, profiles: z.array(TextSetting).min(1), panel: z.boolean().default(false) })
  .refine(({ panel, profiles }) => !panel || profiles.length === 1, {
    path: ["profiles"],
    error: "must name one profile for a panel's key.",
  });

export const PolicyFile = ProfileSettings.extend({
  profiles: z.record(z.string().regex(/^[\w-]+$/), z.record(z.string(), z.unknown()).nullable()).default({}),
  api_keys: z.array(ApiKey).default([]),
  previews: z
    .strictObject({ per_minute: z.int().min(0).default(6000), with_model_per_minute: z.int().min(0).default(30) })
    .prefault({}),
  context: z
    .strictObject({ knowledge_base: TextSetting.optional(), endpoints: z.array(ContextEndpoint).default([]) })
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
    .strictObject({
      local_model: TextSetting.optional(),
      local_model_dtype: z.enum(["fp32", "fp16", "q8"]).default("fp32"),
    })
    .prefault({}),
  delivery: DeliverySettings.prefault({}),
  forms: z.enum(["editable", "read_only"]).default("editable"),
  history: z.strictObject({ keep_in_redis_minutes: z.number().min(0).default(60) }).prefault({}),
  retention_days: z
    .strictObject({ texts: Days.default(14), labelled: Days.default(90), audit: Days.default(90) })
    .prefault({}),
});
export type PolicyFile = z.infer<typeof PolicyFile>;
