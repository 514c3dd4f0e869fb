import { z } from "zod";
import { inputReader } from "../domain/read-input.ts";

const List = z
  .string()
  .default("")
  .transform((list) =>
    list
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  );

const ORIGIN_CURE = "must be an origin with no path, such as https://n8n.example.com or http://127.0.0.1:5678.";

const Environment = z.object({
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: "must be a URL such as redis://127.0.0.1:6379." }).optional(),
  REDIS_SENTINELS: List.pipe(
    z.array(
      z
        .string()
        .regex(/^(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?$/i, "must be a host and a port, such as sentinel-1:26379.")
        .transform((address) => {
          const [, host = "", port = "26379"] = /^\[?(.*?)\]?(?::(\d+))?$/.exec(address) ?? [];
          return { host, port: Number(port) };
        }),
    ),
  ),
  REDIS_SENTINEL_PASSWORD: z.string().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(?:ql)?:\/\//, "must be a URL such as postgres://draftgate:PASSWORD@127.0.0.1:5432/draftgate.")
    .optional(),
  HOST: z.string().default("127.0.0.1"),
  PORT: z.int().min(0).max(65_535).optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: z
    .url({ protocol: /^https?$/, error: "must be a URL such as https://api.openai.com/v1." })
    .optional(),
  DRAFTGATE_MODEL: z.string().optional(),
  DRAFTGATE_FALLBACK_MODEL: z.string().optional(),
  DRAFTGATE_LOCAL_MODEL: z.string().optional(),
  DRAFTGATE_CONFIG: z.string().optional(),
  DRAFTGATE_API_KEYS: List,
  DRAFTGATE_CALLBACK_ORIGINS: List.pipe(
    z.array(
      z
        .url({ protocol: /^https?$/, error: ORIGIN_CURE, abort: true })
        .refine((url) => new URL(url).href === `${new URL(url).origin}/`, ORIGIN_CURE)
        .transform((url) => new URL(url).origin),
    ),
  ),
  DRAFTGATE_WEBHOOK_SECRET: z.string().optional(),
  DRAFTGATE_DEADLINE_MS: z.int().min(100).default(60_000),
  DRAFTGATE_MAX_BACKLOG: z.int().min(1).default(200_000),
  DRAFTGATE_MODEL_CONCURRENCY: z.int().min(1).max(1000).default(32),
  DRAFTGATE_PREFIX: z
    .string()
    .regex(/^[\w.-]+$/, "may hold only letters, digits, dots, dashes and underscores.")
    .default("draftgate"),
  DRAFTGATE_DATA: z.string().optional(),
  XDG_DATA_HOME: z.string().optional(),
  LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
});
export type Environment = z.infer<typeof Environment>;

/** Variables by name, as in `process.env`. */
export type Variables = Readonly<Record<string, string | undefined>>;

const read = inputReader(
  Environment.refine(({ REDIS_SENTINELS, REDIS_URL }) => REDIS_URL || REDIS_SENTINELS.length === 0, {
    path: ["REDIS_SENTINELS"],
    error: "needs REDIS_URL too, with the master's name as its host: redis://:PASSWORD@mymaster.",
  }),
  "invalid_config",
);

export const readEnvironment = (variables: Variables): Environment => read({ ...variables }, "Environment: ");
