import { diffArrays } from "diff";
import type { VNode } from "preact";
import type { Span } from "../../../shared/basics/span.ts";
import type { Issue } from "../../../shared/domain/issue.ts";
import { legible } from "./parts.tsx";
import { useVisit } from "./visit.ts";

interface MarkedProps {
  text: string;
  /** They come worst first, and the worst gives the colour. */
  issues: Issue[];
  /** The part of the text to show. */
  span?: Span;
  decode?(piece: string): string;
}

/** A text with its issues marked. */
export function Marked({ text, issues, span: [from, to] = [0, text.length], decode = String }: MarkedProps): VNode {
  const { term } = useVisit();
  const inside = issues.flatMap(({ span }) => span ?? []).filter((at) => at > from && at < to);
  const cuts = [...new Set([from, to, ...inside])].sort((a, b) => a - b);
  return (
    <>
      {cuts.slice(1).map((end, i) => {
        const start = cuts[i] as number;
        const piece = legible(decode(text.slice(start, end)));
        const here = issues.filter(({ span }) => span && span[0] <= start && end <= span[1]);
        return here[0] ? (
          <mark key={start} class={here[0].severity} title={here.map(({ code }) => term(code)).join(", ")}>
            {piece}
          </mark>
        ) : (
          piece
        );
      })}
    </>
  );
}

/** Past this many changed words a diff is no help, and costs time. */
const MOST_CHANGES = 1000;

export function Diff({ before, after }: { before: string; after: string }): VNode {
  const words = (text: string): string[] => text.match(/\s*(?:[\p{L}\p{N}_]+|\S)|\s+/gu) ?? [];
  const changes = diffArrays(words(before), words(after), { maxEditLength: MOST_CHANGES }) ?? [
    { removed: true, added: false, value: [before] },
    { removed: false, added: true, value: [after] },
  ];
  return (
    <p class="text">
      {changes.map(({ added, removed, value }) => {
        const piece = legible(value.join(""));
        return added ? <ins>{piece}</ins> : removed ? <del>{piece}</del> : piece;
      })}
    </p>
  );
}
