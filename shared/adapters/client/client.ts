import type { z } from "zod";
import { queryOf } from "../../basics/query.ts";
import type { ChatRequest as ChatRequestSchema, PreviewOptions } from "../../domain/chat.ts";
import type { CheckRequest as CheckRequestSchema } from "../../domain/check-request.ts";
import type {
  HistoryPage,
  HistoryQuery as HistoryQuerySchema,
  ReportQuery as ReportQuerySchema,
} from "../../domain/history.ts";
import type { Feedback } from "../../domain/review.ts";
import type {
  PendingValidation,
  ValidationRequest as ValidationRequestSchema,
  ValidationResult,
} from "../../domain/validation.ts";
import type { PendingVerdict, Verdict } from "../../domain/verdict.ts";
import type { Report } from "../../evaluation/team-report.ts";
import { DraftgateError } from "./error.ts";
import { type ClientOptions, createTransport } from "./transport.ts";

export type CheckRequest = z.input<typeof CheckRequestSchema>;
/** A request with `messages`, which needs no `draft_reply`. */
export type ChatRequest = z.input<typeof ChatRequestSchema>;
export type PreviewRequest = ChatRequest & z.input<typeof PreviewOptions>;
export type ValidationRequest = z.input<typeof ValidationRequestSchema>;

export type HistoryQuery = z.input<typeof HistoryQuerySchema>;
export type ReportQuery = z.input<typeof ReportQuerySchema>;

export interface WaitOptions {
  /** How long to wait for the result. The default is 90 s, which outlasts a live check's deadline. */
  timeout_ms?: number;
  signal?: AbortSignal;
}

type Abortable = Pick<WaitOptions, "signal">;

/** Each method rejects with a DraftgateError, or with the signal's reason. A blocked draft is a verdict, not an error. */
export interface Client {
  /** Submits a draft, and waits for its verdict. */
  check(request: CheckRequest | ChatRequest, options?: WaitOptions): Promise<Verdict>;
  /** Submits a draft without waiting. */
  submit(request: CheckRequest | ChatRequest, options?: Abortable): Promise<Verdict | PendingVerdict>;
  /** A verdict that approves nothing and is not kept. */
  preview(request: PreviewRequest, options?: Abortable): Promise<Verdict>;
  /** The verdict as it stands now, with the review if there is one. It does not wait for a reviewer. */
  wait(check_id: string, options?: WaitOptions): Promise<Verdict>;
  feedback(check_id: string, feedback: Feedback, options?: Abortable): Promise<void>;
  /** Submits a model's output, and waits for the result. */
  validate(request: ValidationRequest, options?: WaitOptions): Promise<ValidationResult>;
  waitForValidation(validation_id: string, options?: WaitOptions): Promise<ValidationResult>;
  /** One page of past checks, newest first. It needs the history, and a key that is not limited to some profiles. */
  listChecks(query?: HistoryQuery, options?: Abortable): Promise<HistoryPage>;
  /** Past checks, counted by what `by` names. It has the same needs. */
  report(query: ReportQuery, options?: Abortable): Promise<Report>;
}

type Answer = Verdict | PendingVerdict | ValidationResult | PendingValidation;

const CHECKS = { path: "/v1/checks", id: "check_id" } as const;
const VALIDATIONS = { path: "/v1/validations", id: "validation_id" } as const;
type Kind = typeof CHECKS | typeof VALIDATIONS;

/** Under the idle timeout of most proxies. */
const LONGEST_REQUEST_MS = 25_000;

const pathOf = (kind: Kind, id: string): string => `${kind.path}/${encodeURIComponent(id)}`;

/** A repeated request is the same check, so the client can retry any of them. */
export function createClient(options: ClientOptions): Client {
  const send = createTransport(options);

  /** Starts from a request to submit, or from the id of an earlier one. */
  async function result<Done extends Answer>(
    kind: Kind,
    from: object | string,
    { timeout_ms = 90_000, signal }: WaitOptions = {},
  ): Promise<Done> {
    const end = Date.now() + timeout_ms;
    for (let next = from; ; ) {
      const target = typeof next === "string" ? { path: pathOf(kind, next) } : { path: kind.path, body: next };
      const wait_ms = Math.max(0, Math.min(LONGEST_REQUEST_MS, end - Date.now()));
      const answer = await send<Answer & Record<Kind["id"], string>>({ ...target, wait_ms, signal }, kind.id);
      if (answer.status === "done") return answer as Answer as Done;
      next = answer[kind.id];
      if (Date.now() >= end)
        throw new DraftgateError("still_pending", "There is no result yet. Ask again by id.", { id: next });
    }
  }

  return {
    check: (request, options) => result(CHECKS, request, options),
    submit: (request, options) =>
      send<Verdict | PendingVerdict>({ ...options, path: CHECKS.path, body: request, wait_ms: 0 }, CHECKS.id),
    preview: (request, options) => send<Verdict>({ ...options, path: "/v1/previews", body: request }, CHECKS.id),
    wait: (id, options) => result(CHECKS, id, options),
    async feedback(id, feedback, options) {
      await send<{ check_id: string }>(
        { ...options, path: `${pathOf(CHECKS, id)}/feedback`, body: feedback },
        CHECKS.id,
      );
    },
    validate: (request, options) => result(VALIDATIONS, request, options),
    waitForValidation: (id, options) => result(VALIDATIONS, id, options),
    listChecks: (query = {}, options) =>
      send<HistoryPage>({ ...options, path: `${CHECKS.path}?${queryOf(query)}` }, "items"),
    report: (query, options) => send<Report>({ ...options, path: `/v1/reports?${queryOf(query)}` }, "rows"),
  };
}
