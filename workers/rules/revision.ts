import { applyEdits, type Edit } from "../../shared/basics/span.ts";
import type { Language } from "../../shared/messages/catalog.ts";
import { textOf } from "../../shared/messages/catalog.ts";
import { hasHole } from "../../shared/reading/text/holes.ts";
import type { Finding } from "./rule.ts";

/** A removal takes along the comma and space that led up to it: "Hello, {{name}}!" becomes "Hello!". */
function removal(draft: string, [start, end]: Edit["span"]): Edit {
  const closes = /^(?:[,.!?\r\n<]|$)/.test(draft.slice(end, end + 1));
  const lead = (closes ? /,? *$/ : / *$/).exec(draft.slice(Math.max(0, start - 5), start))?.[0] ?? "";
  return { span: [start - lead.length, end], text: "" };
}

/** A finding's mechanical cure, if it has one. */
export function cureOf(
  draft: string,
  { span, replacement }: Pick<Finding, "span" | "replacement">,
  voice: Language,
): Edit | undefined {
  if (!span || replacement === undefined) return undefined;
  const text = textOf(replacement, voice);
  return text ? { span, text } : removal(draft, span);
}

/** The draft with every cure applied, or null when there is none. */
export const revise = (draft: string, cures: Edit[]): string | null =>
  cures.length > 0 ? applyEdits(draft, cures).trim() || null : null;

/** How far from a cure a greeting that it breaks can begin. */
const NEAR = 200;

/** True when a cure leaves a text that needs no more work: no "[removed]", and no "Dear," without a name. */
export function isComplete(draft: string, { span: [start, end], text }: Edit): boolean {
  const [before, after] = [draft.slice(Math.max(0, start - NEAR), start), draft.slice(end, end + NEAR)];
  return !hasHole(before + text + after, before + draft.slice(start, end) + after);
}
