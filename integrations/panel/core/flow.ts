import { isAbout, startChecks } from "./checks.ts";
import type { Failure, Gateway, Profile } from "./gateway.ts";
import { type Helpdesk, isSameText, type Memory, needsCheck, type Reply, type WhenUnreachable } from "./helpdesk.ts";
import { startPreviews } from "./previews.ts";
import { letsOut, standingOf } from "./standing.ts";
import { createStore, type Notice, type Store } from "./state.ts";

export interface FlowParts {
  helpdesk: Helpdesk;
  gateway: Gateway;
  memory: Memory;
  /** Tells this ticket from others in `memory`. */
  ticketKey: string;
  whenUnreachable: WhenUnreachable;
}

/** All that the panel does for one ticket. A shell feeds it events, and the view shows its state. */
export interface Flow {
  store: Store;
  /** Whether the shell can send by itself, or the agent has to press Send again. */
  canSend: boolean;
  /** Reads the box again. */
  refresh(): Promise<void>;
  /** Whether what is in the box now may go out. It never rejects. */
  maySend(): Promise<boolean>;
  /** The reply that was last let out has really gone. */
  sent(): void;
  /** The agent agrees to send the present text unchecked. */
  confirmUnchecked(): void;
  /** Puts `text` in the box, unless the box no longer holds `expected`. */
  replace(expected: string, text: string): Promise<void>;
  undo(): Promise<void>;
  stop(): void;
}

/** A rich editor tidies what it is given a moment later. */
const EDITOR_SETTLES_MS = 50;

export function startFlow({ helpdesk, gateway, memory, ticketKey, whenUnreachable }: FlowParts): Flow {
  const store = createStore();
  const stopPreviews = startPreviews(store, helpdesk, gateway);
  const checks = startChecks(store, gateway, memory, ticketKey);
  let deciding: Promise<boolean> | undefined;
  let outgoing: { text: string; isChecked: boolean } | undefined;
  let isStopped = false;

  async function read(): Promise<Reply> {
    const reply = await helpdesk.read();
    const { reply: before, notice } = store.get();
    if (reply.text === before.text && reply.isNote === before.isNote) return before;
    const lasts = notice?.kind === "checking" || (notice?.kind.startsWith("sent") && !needsCheck(reply));
    store.set({ reply, notice: lasts ? notice : undefined });
    return reply;
  }

  /** A lead can turn shadow mode on or off at any time. While Draftgate is away, the last known mode holds. */
  async function loadProfile(): Promise<Failure | undefined> {
    const answer = await gateway.profile();
    store.set({ profile: answer.kind === "ok" ? answer.value : await memory.get<Profile>("profile") });
    if (answer.kind !== "ok") return answer;
    await memory.set("profile", answer.value);
    return undefined;
  }

  function stopWith(notice: Notice | undefined): false {
    store.set({ notice });
    return false;
  }

  function letOut(text: string, isChecked: boolean): true {
    outgoing = { text, isChecked };
    if (store.get().notice?.kind === "checking") store.set({ notice: undefined });
    return true;
  }

  /** An outage does not free a text that is known to be held. */
  function withoutVerdict(failure: Failure, text: string): boolean {
    const { check } = store.get();
    const isHeld =
      check?.verdict &&
      isAbout(check, text) &&
      standingOf(check.verdict) !== "passed" &&
      !letsOut(check.verdict, check.text, text);
    if (failure.kind === "refused" || whenUnreachable === "stop" || isHeld) return stopWith(failure);
    return whenUnreachable === "allow" ? letOut(text, false) : stopWith({ kind: "confirm" });
  }

  async function decide(): Promise<boolean> {
    outgoing = undefined;
    const reply = await read();
    const { text } = reply;
    if (!needsCheck(reply)) return true;
    if (store.get().notice?.kind === "confirmed") return letOut(text, false);
    store.set({ notice: { kind: "checking" } });
    const [failure, ticket] = await Promise.all([loadProfile(), helpdesk.ticket(), checks.restored]);
    if (store.get().profile?.shadow) return letOut(text, !failure && (await checks.record(text, ticket)));
    const answer = failure ?? (await checks.verdictOn(text, ticket));
    if (isStopped || !isSameText((await read()).text, text)) return stopWith({ kind: "changed" });
    if (answer.kind !== "ok") return withoutVerdict(answer, text);
    const { check } = store.get();
    return check && letsOut(answer.value, check.text, text) ? letOut(text, true) : stopWith(undefined);
  }

  async function readBack(): Promise<string> {
    await new Promise((resolve) => setTimeout(resolve, EDITOR_SETTLES_MS));
    return (await read()).text;
  }

  const sayNotWritten = (): void => store.set({ notice: { kind: "not_written" } });

  async function replace(expected: string, text: string): Promise<void> {
    if ((await read()).text !== expected) return store.set({ notice: { kind: "stale_fix" } });
    const restore = await helpdesk.write(text);
    const written = await readBack();
    store.set({
      undo: written === expected ? undefined : { text: written, before: expected, restore },
      notice: isSameText(written, text) ? undefined : { kind: "not_written" },
    });
  }

  async function undo(): Promise<void> {
    const { undo: last } = store.get();
    if ((await read()).text !== last?.text) return store.set({ notice: { kind: "stale_fix" } });
    await last.restore();
    if (isSameText(await readBack(), last.before)) store.set({ undo: undefined });
    else sayNotWritten();
  }

  /** A box that cannot be read matters only on Send, which says so. */
  async function refresh(): Promise<void> {
    await read().catch(() => undefined);
  }

  void loadProfile();
  void refresh();

  return {
    store,
    canSend: helpdesk.send !== undefined,
    refresh,
    maySend() {
      deciding ??= decide()
        .catch(() => stopWith({ kind: "unreadable" }) || store.get().profile?.shadow === true)
        .finally(() => {
          deciding = undefined;
        });
      return deciding;
    },
    sent() {
      if (!outgoing) return;
      checks.close(outgoing.text);
      store.set({ notice: { kind: outgoing.isChecked ? "sent" : "sent_unchecked" }, undo: undefined });
      outgoing = undefined;
    },
    confirmUnchecked() {
      if (store.get().notice?.kind !== "confirm") return;
      store.set({ notice: { kind: "confirmed" } });
      helpdesk.send?.();
    },
    replace: (expected, text) => replace(expected, text).catch(sayNotWritten),
    undo: () => undo().catch(sayNotWritten),
    stop() {
      isStopped = true;
      stopPreviews();
      checks.stop();
    },
  };
}
