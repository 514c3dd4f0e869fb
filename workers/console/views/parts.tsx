import type { ComponentChildren, VNode } from "preact";
import type { Refusal } from "../../../shared/domain/refusal.ts";
import { translationOf } from "../../../shared/messages/catalog.ts";
import { noteIn } from "./reasons.ts";
import { useVisit } from "./visit.ts";

export interface Parent {
  children?: ComponentChildren;
}

export function PostForm({
  children,
  ...form
}: Parent & {
  action: string;
  class?: string;
  id?: string;
  enctype?: string;
  "data-keep"?: string;
  "data-returned"?: boolean;
}): VNode {
  const { csrf, here } = useVisit();
  return (
    <form method="post" {...form}>
      <input type="hidden" name="csrf" value={csrf} />
      <input type="hidden" name="here" value={here} />
      {children}
    </form>
  );
}

/** `kind` is a decision, a severity or a claim's status, and gives the colour. */
export function Badge({ kind, children }: Parent & { kind: string }): VNode {
  const { term } = useVisit();
  return <span class={`badge ${kind}`}>{children ?? term(kind)}</span>;
}

/** The issues of a row in a list. */
export const Chips = ({ names }: { names: string[] }): VNode => (
  <span class="codes">
    {names.map((name) => (
      <span key={name} class="chip">
        {name}
      </span>
    ))}
  </span>
);

export const Card = ({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode => (
  <section class="card">
    <h2>
      {title}
      {aside && <span class="aside">{aside}</span>}
    </h2>
    {children}
  </section>
);

export const When = ({ time }: { time: string | number }): VNode => (
  <time datetime={new Date(time).toISOString()} title={new Date(time).toUTCString()}>
    {useVisit().when(time)}
  </time>
);

/** Marks that reorder text are spelled out, so that a reviewer reads what is really there. */
export const legible = (text: string): string =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (mark) => `⟨U+${mark.charCodeAt(0).toString(16).toUpperCase()}⟩`);

/** A refusal carries its own English words, so only the other catalogs have entries for these. */
export function Refused({ refusal: { code, message }, children }: Parent & { refusal: Refusal }): VNode {
  const { language } = useVisit();
  return (
    <div class="notice bad" role="alert">
      {translationOf(`refusal.${code}`, language) ?? noteIn(language, message)}
      {children}
    </div>
  );
}

const OUTCOMES = ["approved", "asked_customer", "escalated", "rejected"];

/** What became of the item that the reviewer has just left. */
export function Done({ outcome = "" }: { outcome?: string }): VNode | null {
  const { say, term } = useVisit();
  return OUTCOMES.includes(outcome) ? (
    <p class="toast" role="status">
      {say("parts.last_item")}: {term(outcome).toLowerCase()}
    </p>
  ) : null;
}

/** Says that what the visitor pressed was not carried out. */
export function Undone(): VNode | null {
  const { say, undone, signedIn } = useVisit();
  if (!undone) return null;
  const isSending = undone === "stop" && !signedIn?.stop;
  return (
    <p class="notice bad" role="alert">
      {isSending && <strong>{say("parts.not_stopped")} </strong>}
      {signedIn ? say("parts.undone") : say("parts.undone_sign_in")}
    </p>
  );
}
