import { z } from "zod";
import { READER_LANGUAGES } from "../messages/catalog.ts";
import { TextSetting } from "./profile.ts";
import { ValidationDecision } from "./validation.ts";
import { DECISIONS, Route } from "./verdict.ts";

const Url = z.url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://." });

/** Header name to the name of the environment variable that holds its value. */
const HeadersFromEnv = z.record(z.string().regex(/^[\w-]+$/), TextSetting).default({});

export const EVENTS = ["verdict", "escalated", "reviewed", "revoked", "digest"] as const;
export type EventName = (typeof EVENTS)[number];

export const Destination = z
  .strictObject({
    name: z.string().regex(/^(?!callback$)[a-z][a-z0-9_]*$/, 'must be a name in snake_case, other than "callback".'),
    kind: z.enum(["webhook", "slack", "telegram"]),
    url: Url.optional(),
    url_env: TextSetting.optional(),
    headers_from_env: HeadersFromEnv,
    token_env: TextSetting.optional(),
    chat_id: TextSetting.optional(),
    language: z.enum(READER_LANGUAGES).default("en"),
    events: z.array(z.enum(EVENTS)).optional(),
    decisions: z.array(z.enum([...DECISIONS, ...ValidationDecision.options])).optional(),
    teams: z.array(Route.shape.team.unwrap()).optional(),
    profiles: z.array(TextSetting).optional(),
  })
  .refine(({ kind, url, url_env }) => kind === "telegram" || url || url_env, "needs url or url_env.")
  .refine(
    ({ kind, token_env, chat_id }) => kind !== "telegram" || (token_env && chat_id),
    "needs token_env and chat_id.",
  );
export type Destination = z.infer<typeof Destination>;

export const DeliverySettings = z.strictObject({
  /** Where reviewers reach the gateway. Notices link to it. */
  public_url: Url.optional(),
  callback_headers_from_env: HeadersFromEnv,
  retry_hours: z.number().min(0).max(24).default(24),
  destinations: z
    .array(Destination)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "must each have a name of their own.")
    .default([]),
});
