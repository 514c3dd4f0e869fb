import type { Gateway } from "./gateway.ts";
import { type Helpdesk, needsCheck } from "./helpdesk.ts";
import type { Store } from "./state.ts";

const TYPING_PAUSE_MS = 600;
const RETRY_S = 10;
const TOO_MANY_REQUESTS = 429;

/** Keeps the issues in step with the agent's typing. The function that it gives stops it. */
export function startPreviews(store: Store, helpdesk: Helpdesk, gateway: Gateway): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let seen = store.get().reply;
  let quietUntil = 0;
  let isStopped = false;

  function schedule(afterMs: number): void {
    clearTimeout(timer);
    if (!isStopped) timer = setTimeout(preview, Math.max(afterMs, quietUntil - Date.now()));
  }

  async function preview(): Promise<void> {
    const { reply } = store.get();
    if (!needsCheck(reply)) return store.set({ preview: undefined, previewFailure: undefined });
    const ticket = await helpdesk.ticket().catch(() => ({}));
    const answer = await gateway.preview({ ...ticket, draft_reply: reply.text });
    const isLimited = answer.kind === "refused" && answer.status === TOO_MANY_REQUESTS;
    if (isLimited) quietUntil = Date.now() + (answer.retryAfterS ?? RETRY_S) * 1000;
    if (store.get().reply !== reply) return;
    if (answer.kind === "ok")
      return store.set({ preview: { text: reply.text, verdict: answer.value }, previewFailure: undefined });
    if (isLimited) return schedule(0);
    store.set({ preview: undefined, previewFailure: answer });
    if (answer.kind === "unreachable") schedule(RETRY_S * 1000);
  }

  const unsubscribe = store.subscribe(() => {
    if (store.get().reply === seen) return;
    seen = store.get().reply;
    schedule(needsCheck(seen) ? TYPING_PAUSE_MS : 0);
  });
  return () => {
    isStopped = true;
    clearTimeout(timer);
    unsubscribe();
  };
}
