import type { CheckRequest } from "../../../shared/domain/check-request.ts";

export interface Reply {
  /** Plain text, also for a box with formatting. */
  text: string;
  isNote: boolean;
}

export type Ticket = Omit<CheckRequest, "draft_reply">;

/** What a shell gives the panel: one ticket's reply box. */
export interface Helpdesk {
  read(): Promise<Reply>;
  ticket(): Promise<Ticket>;
  /** Makes the box read as `text`. The function that it gives puts back what was there, with its formatting. */
  write(text: string): Promise<() => Promise<void>>;
  /** Repeats the agent's last try to send, in a shell that can. */
  send?(): void;
}

/** Keeps small values across a reload of the page. */
export interface Memory {
  get<T>(name: string): Promise<T | undefined>;
  set(name: string, value: unknown): Promise<void>;
}

export const WHEN_UNREACHABLE = ["confirm", "stop", "allow"] as const;
export type WhenUnreachable = (typeof WHEN_UNREACHABLE)[number];

export const isBlank = (text: string): boolean => !/[^\s\u200b-\u200f\u2060\ufeff]/.test(text);

export const needsCheck = ({ text, isNote }: Reply): boolean => !isNote && !isBlank(text);

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Editors change white space on their own, so it does not tell two texts apart. */
export const isSameText = (one: string, other: string): boolean => squeezed(one) === squeezed(other);
