import { webhookFor } from "../../basics/webhook.ts";
import type { ValidationResult } from "../../domain/validation.ts";
import type { Verdict } from "../../domain/verdict.ts";
import type { Digest } from "../../evaluation/digest.ts";
import { DraftgateError } from "./error.ts";

type Step = "verdict" | "escalated" | "reviewed";

export type WebhookEvent = {
  /** The same on every try of one delivery, so a receiver can drop a duplicate by it. */
  delivery_id: string;
  timestamp: string;
} & (
  | ({ type: `check.${Step}` } & Verdict)
  | ({ type: `validation.${Step}` } & ValidationResult)
  | { type: "auto_send.revoked"; profile: string }
  | ({ type: "digest.weekly" } & Digest)
);

/**
 * Takes the body as it arrived, before any parsing. Throws a DraftgateError unless it was signed with this secret in
 * the last five minutes.
 */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): WebhookEvent {
  if (!secret) throw new TypeError("The secret is empty. Give the value of DRAFTGATE_WEBHOOK_SECRET.");
  if (typeof body !== "string" && !ArrayBuffer.isView(body))
    throw new TypeError("The body is already parsed. Give the raw text or bytes, which the signature covers.");
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const named = Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), String(value ?? "")]));
  try {
    return { ...(webhookFor(secret).verify(body, named) as WebhookEvent), delivery_id: named["webhook-id"] as string };
  } catch (cause) {
    throw new DraftgateError("invalid_signature", "The signature is missing, wrong or over five minutes old.", {
      cause,
    });
  }
}
