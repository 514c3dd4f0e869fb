import type { CheckRequest } from "../../domain/check-request.ts";
import type { Stored } from "../../domain/stage-outputs.ts";
import { ticketOf } from "./ticket.ts";

/** A stored check as a request that stands alone: what was loaded for it is part of it. Undefined when none was stored. */
export function storedRequest({ request, loaded }: Stored): CheckRequest | undefined {
  if (!request?.draft_reply) return undefined;
  const { idempotency_key: _key, request_id: _id, callback_on: _on, ...content } = request as CheckRequest;
  const { history, context } = ticketOf(content, loaded);
  return {
    ...content,
    ...(loaded?.history && { history }),
    ...(loaded?.customer_context && { customer_context: context }),
    ...(loaded?.sources && { retrieved_sources: [...(content.retrieved_sources ?? []), ...loaded.sources] }),
  };
}
