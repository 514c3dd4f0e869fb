import type { z } from "zod";
import type { FailureReason } from "../failure.ts";
import type { Usage } from "../stage-outputs.ts";
import type { Run } from "../submission.ts";
import type { Masked } from "../text.ts";

export type ModelStage = "scorer" | "validator";

export interface Task<T> {
  stage: ModelStage;
  /** The same for every ticket, so that a provider can cache it. */
  system: string;
  /** The ticket's part of the prompt, made to fit in so many characters. */
  user(room: number): Promise<Masked> | Masked;
  /** Portable: every field required, null for optional, no bounds or patterns. */
  schema: z.ZodType<T>;
  /** The codes of what is wrong with a well-formed reply. Such a reply is never repaired. */
  checkMeaning(value: T): string[];
}

export type Answer<T> = { usage: Usage } & (
  | {
      ok: true;
      value: T;
      model: string;
      /** Why the primary model gave no answer, when the fallback did. */
      fallback_reason: FailureReason | null;
    }
  | { ok: false; reason: FailureReason }
);

/** The port through which a stage reaches the configured models. It never throws for a provider's fault. */
export interface Model {
  ask<T>(task: Task<T>, run: Run): Promise<Answer<T>>;
  /** One request to the primary model, with no repair or fallback. The reply is not read. */
  complete(task: Pick<Task<unknown>, "stage" | "system" | "user">, run: Run): Promise<Answer<string>>;
}

export const noUsage = (): Usage => ({
  requests: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: 0,
  validation_errors: [],
});

export const addCosts = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : a + b;

/** What the provider said of a request that failed. */
export interface Complaint {
  status: number;
  /** The provider's names for the error and for the parameter at fault. They are safe to log. */
  code?: string;
  param?: string;
  /** It may repeat the request or a part of the key, so it is never logged. */
  message: string;
}
