// The entry of `draftgate/client`. It must load no queue, store or server.
export type { HistoryItem, HistoryPage } from "../../domain/history.ts";
export type { Issue, Severity } from "../../domain/issue.ts";
export type { Feedback } from "../../domain/review.ts";
export type { PendingValidation, ValidationResult } from "../../domain/validation.ts";
export type { Decision, PendingVerdict, Verdict } from "../../domain/verdict.ts";
export type { Digest } from "../../evaluation/digest.ts";
export type { Report, ReportRow } from "../../evaluation/team-report.ts";
export {
  type ChatRequest,
  type CheckRequest,
  type Client,
  createClient,
  type HistoryQuery,
  type PreviewRequest,
  type ReportQuery,
  type ValidationRequest,
  type WaitOptions,
} from "./client.ts";
export { DraftgateError } from "./error.ts";
export type { ClientOptions } from "./transport.ts";
export { verifyWebhook, type WebhookEvent } from "./verify-webhook.ts";
