import type { Issue } from "../../../shared/domain/issue.ts";

export interface Fix {
  kind: "replace" | "remove" | "remove_sentence";
  /** What takes the place of the words at fault. */
  words: string;
  /** The whole reply after the fix. */
  text: string;
}

const SENTENCES = new Intl.Segmenter(undefined, { granularity: "sentence" });

function withoutSentences(text: string, [start, end]: [number, number]): string | undefined {
  const sentences = SENTENCES.segment(text);
  const first = sentences.containing(start);
  const last = sentences.containing(Math.max(start, end - 1));
  if (!first || !last) return undefined;
  const before = text.slice(0, first.index);
  const after = text.slice(last.index + last.segment.length);
  if (after.trim() === "") return before.trimEnd();
  if (before === "" || before.endsWith("\n\n")) return before + after.replace(/^\n+/, "");
  // A sentence owns the line break after it, which has to stay when other words stay on that line.
  return last.segment.endsWith("\n") && !before.endsWith("\n") ? `${before.trimEnd()}\n${after}` : before + after;
}

/** The one-click fix for an issue of `text`. An omission has none, since only the agent knows what to add. */
export function fixFor({ edit, span }: Issue, text: string): Fix | undefined {
  if (edit)
    return {
      kind: edit.text.trim() === "" ? "remove" : "replace",
      words: edit.text,
      text: text.slice(0, edit.span[0]) + edit.text + text.slice(edit.span[1]),
    };
  const rest = span && withoutSentences(text, span);
  return rest === undefined ? undefined : { kind: "remove_sentence", words: "", text: rest };
}
