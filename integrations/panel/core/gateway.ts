import type { CheckRequest } from "../../../shared/domain/check-request.ts";
import type { PendingVerdict, Verdict } from "../../../shared/domain/verdict.ts";

export interface Call {
  method: "GET" | "POST";
  path: string;
  body?: unknown;
}

export interface HttpAnswer {
  status: number;
  body?: unknown;
  retryAfterS?: number;
}

/** Carries one call to Draftgate with the panel's key. It rejects when nothing answers. */
export type Transport = (call: Call, timeoutMs: number) => Promise<HttpAnswer>;

/** Only `unreachable` may ever let a reply out unchecked. A refusal is Draftgate's own answer, and is no pass. */
export type Failure =
  { kind: "unreachable" } | { kind: "refused"; status: number; detail: string; retryAfterS?: number };

export type Answer<T> = { kind: "ok"; value: T } | Failure;

export interface Profile {
  profile: string;
  /** Nothing may be stopped. */
  shadow: boolean;
  /** Whether a reviewer will see a held draft. */
  reviews: boolean;
}

export type Check = Verdict | PendingVerdict;

/** Draftgate's routes for a panel key. No method rejects. */
export interface Gateway {
  profile(): Promise<Answer<Profile>>;
  preview(request: CheckRequest): Promise<Answer<Verdict>>;
  check(request: CheckRequest, waitS: number): Promise<Answer<Check>>;
  read(id: string, waitS: number): Promise<Answer<Check>>;
  /** Tells the feedback log what went out in the end, for each check of one reply. */
  report(ids: string[], finalText: string): Promise<unknown>;
}

export const UNREACHABLE: Failure = { kind: "unreachable" };

/** How long an answer may take, beyond the wait that was asked for. */
const ANSWER_MS = 4000;
const REPORT_PAUSES_MS = [1000, 4000, 15_000];
const STILL_PENDING = 409;

/** `mark` is a field that Draftgate's answer has, and a proxy's sign-in page has not. */
function answerOf<T>({ status, body, retryAfterS }: HttpAnswer, mark?: string): Answer<T> {
  const fields: Record<string, unknown> = typeof body === "object" ? { ...body } : {};
  if (status >= 400 && status < 500)
    return { kind: "refused", status, detail: typeof fields.detail === "string" ? fields.detail : "", retryAfterS };
  return status >= 200 && status < 300 && (!mark || mark in fields) ? { kind: "ok", value: body as T } : UNREACHABLE;
}

const pause = (ms: number): Promise<undefined> => new Promise((resolve) => setTimeout(() => resolve(undefined), ms));

export function gatewayOn(transport: Transport): Gateway {
  async function ask<T>(call: Call, mark?: string, waitS = 0): Promise<Answer<T>> {
    const timeoutMs = ANSWER_MS + waitS * 1000;
    const answer = await Promise.race([transport(call, timeoutMs).catch(() => undefined), pause(timeoutMs)]);
    return answer ? answerOf<T>(answer, mark) : UNREACHABLE;
  }
  const pathOf = (id: string): string => `/v1/checks/${encodeURIComponent(id)}`;
  const read: Gateway["read"] = (id, waitS) =>
    ask({ method: "GET", path: `${pathOf(id)}?wait=${waitS}` }, "check_id", waitS);

  async function reportOne(id: string, final_text: string): Promise<void> {
    for (const pauseMs of [0, ...REPORT_PAUSES_MS]) {
      await pause(pauseMs);
      const answer = await ask({ method: "POST", path: `${pathOf(id)}/feedback`, body: { final_text } });
      if (answer.kind === "ok" || (answer.kind === "refused" && answer.status !== STILL_PENDING)) return;
      if (answer.kind === "refused") await read(id, 15);
    }
  }

  return {
    profile: () => ask({ method: "GET", path: "/v1/panel" }, "shadow"),
    preview: (request) => ask({ method: "POST", path: "/v1/previews", body: { ...request, partial: true } }, "issues"),
    check: (body, waitS) => ask({ method: "POST", path: `/v1/checks?wait=${waitS}`, body }, "check_id", waitS),
    read,
    report: (ids, finalText) => Promise.all(ids.map((id) => reportOne(id, finalText))),
  };
}
