import { DomUtils, parseDocument } from "htmlparser2";
import { type ComponentChildren, h, type VNode } from "preact";
import type { Span } from "../../../shared/basics/span.ts";
import type { Issue } from "../../../shared/domain/issue.ts";
import { isBlockTag, isHtml, regionOf } from "../../../shared/reading/text/markup.ts";
import { legible } from "./parts.tsx";
import { Marked } from "./texts.tsx";
import { useVisit } from "./visit.ts";

type Node = ReturnType<typeof parseDocument>["children"][number];

/** These keep their meaning. No attribute is ever kept, so nothing can load, run or restyle. */
const KEPT = new Set("p br hr ul ol li table thead tbody tr td th blockquote pre b strong i em u s sub sup".split(" "));
const DEEPEST = 40;

const decode = (piece: string): string => DomUtils.textContent(parseDocument(piece.replaceAll("<", "&lt;")));

interface Written {
  text: string;
  issues: Issue[];
}

function Part({ node, depth, ...written }: Written & { node: Node; depth: number }): ComponentChildren {
  const { say } = useVisit();
  const span: Span = [node.startIndex ?? 0, (node.endIndex ?? 0) + 1];
  if (node.type === "text") return <Marked {...written} span={span} decode={decode} />;
  if (depth > DEEPEST) return <Marked {...written} span={span} />;
  // It is sent with the rest, so a reviewer must see it though the customer may not.
  if (!("attribs" in node) || regionOf(node.name, node.attribs) === "hidden")
    return (
      <span class="unseen">
        <small>{say("letter.hidden")}</small> <Marked {...written} span={span} />
      </span>
    );
  const { name, attribs } = node;
  const inner = node.children.map((child, i) => <Part key={i} {...written} node={child} depth={depth + 1} />);
  const target =
    name === "img" ? [say("letter.image"), attribs.alt, attribs.src].filter(Boolean).join(" ") : attribs.href;
  if (target)
    return (
      <>
        <u>{inner}</u> <span class="target">{legible(decode(target).slice(0, 500))}</span>
      </>
    );
  return h(KEPT.has(name) ? name : isBlockTag(name) ? "div" : "span", null, inner.length > 0 ? inner : undefined);
}

/** A message as its reader would see it, with its issues marked. HTML shows each link's target, and its source on request. */
export function Letter({ text, issues = [], class: kind }: Partial<Written> & { text: string; class?: string }): VNode {
  const { say } = useVisit();
  const source = (
    <p class={`text ${kind ?? ""}`}>
      <Marked text={text} issues={issues} />
    </p>
  );
  if (!isHtml(text)) return source;
  const { children } = parseDocument(text, { withStartIndices: true, withEndIndices: true, decodeEntities: false });
  return (
    <>
      <div class={`letter ${kind ?? ""}`}>
        {children.map((node, i) => (
          <Part key={i} text={text} issues={issues} node={node} depth={0} />
        ))}
      </div>
      <details class="quiet">
        <summary>{say("letter.source")}</summary>
        {source}
      </details>
    </>
  );
}
