import { InputError } from "./input-error.ts";
import { BacklogFull, StoreUnavailable } from "./ports/records.ts";

/** A well-formed request that may not be carried out. The status is HTTP's, and the message is safe to show. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;
  /** More members for the problem document. */
  readonly more: object;

  constructor(status: number, code: string, detail: string, more: object = {}) {
    super(detail);
    this.status = status;
    this.code = code;
    this.more = more;
  }
}

export const notFound = (): Refusal =>
  new Refusal(
    404,
    "not_found",
    "Nothing has this id. Use the id from the answer to a POST. Results are kept until their retention ends.",
  );

export const notForAPanel = (what: string): Refusal =>
  new Refusal(403, "panel_key", `This key is for an agent's panel, and may not ${what}.`);

export const NOT_THIS_NODE =
  "This Redis Cluster node does not serve the slot of DRAFTGATE_PREFIX, and Draftgate follows no redirect. Point REDIS_URL at a Redis that is no cluster, or at the node that owns the slot.";

/** Any error as a caller is told of it. */
export function refusalFor(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof InputError)
    return new Refusal(
      { too_large: 413, idempotency_conflict: 409 }[error.code as string] ?? 400,
      error.code,
      error.message,
    );
  if (error instanceof BacklogFull)
    return new Refusal(
      503,
      "backlog_full",
      "Too much work is waiting (DRAFTGATE_MAX_BACKLOG). Send the same request again after Retry-After.",
    );
  if (error instanceof StoreUnavailable && error.code === "OOM")
    return new Refusal(
      503,
      "redis_full",
      "Redis is out of memory. Raise its maxmemory, and send the same request again.",
    );
  if (error instanceof StoreUnavailable && ["MOVED", "ASK", "CLUSTERDOWN"].includes(error.code ?? ""))
    return new Refusal(503, "redis_unavailable", NOT_THIS_NODE);
  if (error instanceof StoreUnavailable)
    return new Refusal(503, "redis_unavailable", "Redis is not answering. Send the same request again in a moment.");
  const { statusCode = 500 } = error as { statusCode?: number };
  if (statusCode === 413)
    return new Refusal(413, "too_large", "The request is over 2 MB. Send fewer or shorter sources.");
  if (statusCode < 500)
    return new Refusal(400, "invalid_request", "The URL or the Content-Type or Content-Length header is malformed.");
  return new Refusal(500, "internal_error", "Something failed inside the gate. Do not send the draft, and try again.");
}
