import { applyEdits, type Edit } from "../../shared/basics/span.ts";
import type { Language } from "../../shared/messages/catalog.ts";
import { textOf } from "../../shared/messages/catalog.ts";
import type { Finding } from "./rule.ts";

/** A removal takes along the comma and space that led up to it: "Hello, {{name}}!" becomes "Hello!". */
function removal(draft: string, [start, end]: Edit["span"]): Edit {
  const closes = /^(?:[,.!?\r\n<]|$)/.test(draft.slice(end, end + 1));
  const lead = (closes ? /,? *$/ : / *$/).exec(draft.slice(Math.max(0, start - 5), start))?.[0] ?? "";
  return { span: [start - lead.length, end], text: "" };
}

/** The draft with every mechanical cure applied, or null when there is none. */
export function revise(
  draft: string,
  findings: Pick<Finding, "span" | "replacement">[],
  voice: Language,
): string | null {
  const edits = findings.flatMap(({ span, replacement }): Edit[] => {
    if (!span || replacement === undefined) return [];
    const text = textOf(replacement, voice);
    return [text ? { span, text } : removal(draft, span)];
  });
  return edits.length > 0 ? applyEdits(draft, edits).trim() || null : null;
}
