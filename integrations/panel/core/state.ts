import type { Verdict } from "../../../shared/domain/verdict.ts";
import type { Failure, Profile } from "./gateway.ts";
import type { Reply } from "./helpdesk.ts";

/** A verdict, with the text that its spans point into. */
export interface Findings {
  text: string;
  verdict: Verdict;
}

/** The latest real check of the reply. It has no verdict while it runs, or just after a reload. */
export interface LastCheck {
  id: string;
  text: string;
  /** Sums up the rest of the ticket as it was. When that changes, the same text is checked again. */
  situation: string;
  verdict?: Verdict;
}

/** What has just happened. It is shown until the text changes. */
export type Notice =
  | { kind: "checking" | "changed" | "unreadable" | "not_written" | "stale_fix" }
  | { kind: "confirm" | "confirmed" | "sent" | "sent_unchecked" }
  | Failure;

export interface PanelState {
  reply: Reply;
  profile?: Profile;
  preview?: Findings;
  /** Why there are no issues as the agent types. */
  previewFailure?: Failure;
  check?: LastCheck;
  notice?: Notice;
  /** Offered while the box still holds `text`, which the panel wrote in place of `before`. */
  undo?: { text: string; before: string; restore(): Promise<void> };
}

export interface Store {
  get(): PanelState;
  set(change: Partial<PanelState>): void;
  subscribe(listener: () => void): () => void;
}

export function createStore(): Store {
  let state: PanelState = { reply: { text: "", isNote: false } };
  const listeners = new Set<() => void>();
  return {
    get: () => state,
    set(change) {
      state = { ...state, ...change };
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
