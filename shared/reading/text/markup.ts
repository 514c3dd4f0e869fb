import { Parser } from "htmlparser2";
import { type Edit, matchesOf, type Span, spanOfMatch } from "../../basics/span.ts";

export type RegionKind = "quoted" | "signature" | "hidden" | "code";

export type MarkedKind = RegionKind | "blockquote";

/** What turns marked-up text into plain text, and the parts that the markup sets apart. Spans are into the markup. */
export interface Markup {
  edits: Edit[];
  /** A `blockquote` is a quoted thread only below a thread's header. */
  regions: { kind: MarkedKind; span: Span }[];
}

const BLOCKS = new Set(
  "html head title body p div br hr ul ol li dl dt dd table thead tbody tfoot tr blockquote pre h1 h2 h3 h4 h5 h6 section article header footer center style script".split(
    " ",
  ),
);
const CELLS = new Set(["td", "th"]);
const INLINE = new Set("a b i u s em strong span font code kbd img small sub sup mark meta link wbr o:p".split(" "));
const LOOKS_LIKE_HTML =
  /<\/(?:p|div|a|b|i|u|em|strong|span|li|td|code|pre|font|blockquote|h\d|body)>|<br\s?\/?>|<!--|<(?:p|img)[ >]|&(?:nbsp|amp|quot|#x?\d+);/i;
const INVISIBLE_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])/i;

export const isHtml = (text: string): boolean => LOOKS_LIKE_HTML.test(text);

export const isBlockTag = (name: string): boolean => BLOCKS.has(name);

export function regionOf(name: string, attributes: Record<string, string>): MarkedKind | undefined {
  const { class: classes = "", style = "" } = attributes;
  if (["head", "style", "script"].includes(name) || "hidden" in attributes || INVISIBLE_STYLE.test(style))
    return "hidden";
  if (/gmail_quote|yahoo_quoted|moz-cite/.test(classes) || (name === "blockquote" && attributes.type === "cite"))
    return "quoted";
  if (name === "blockquote") return "blockquote";
  if (/signature/.test(classes)) return "signature";
  return name === "pre" ? "code" : undefined;
}

/** Undefined for a tag that HTML does not have: `<name@host>` and `<your key>` are text. */
function textOfTag(name: string, href = "", isClosing = false): string | undefined {
  if (BLOCKS.has(name)) return "\n";
  if (CELLS.has(name)) return isClosing ? "\t" : "";
  if (name === "code") return "`";
  if (name === "a" && /^https?:/i.test(href)) return `${href} `;
  return INLINE.has(name) ? "" : undefined;
}

export function readHtml(html: string): Markup {
  const markup: Markup = { edits: [], regions: [] };
  if (!isHtml(html)) return markup;
  const open: { kind: MarkedKind | undefined; start: number }[] = [];
  let lastBlockquote = -1;
  const here = (): Span => [parser.startIndex, Math.min(parser.endIndex + 1, html.length)];
  const replace = (text: string | undefined): void => {
    if (text !== undefined) markup.edits.push({ span: here(), text });
  };
  const parser: Parser = new Parser({
    onopentag(name, attributes, implied) {
      const kind = regionOf(name, attributes);
      open.push({ kind, start: parser.startIndex });
      if (!implied) replace(kind ? "\n" : textOfTag(name, attributes.href));
    },
    onclosetag(name, implied) {
      const { kind, start = 0 } = open.pop() ?? {};
      const span: Span = [start, here()[1]];
      // A mail client wraps the header and the blockquotes together, and the writer may answer between those.
      const isWrapper = kind === "quoted" && name !== "blockquote" && lastBlockquote > start;
      if (kind && !isWrapper) markup.regions.push({ kind, span });
      if (name === "blockquote") lastBlockquote = start;
      if (name === "blockquote" && kind === "quoted") markup.regions.push({ kind: "blockquote", span });
      if (!implied) replace(kind ? "\n" : textOfTag(name, "", true));
    },
    ontext(text) {
      if (html[parser.startIndex] === "&" && text !== html.slice(...here()))
        replace(text.replace(/\p{Zs}/gu, " ").replace(/\p{Cf}/gu, ""));
    },
    oncomment(text) {
      replace(`\n${text}\n`);
      markup.regions.push({ kind: "hidden", span: here() });
    },
    onprocessinginstruction: () => replace(""),
  });
  parser.end(html);
  return markup;
}

const FENCED = /^[ \t]*(```|~~~)[\w-]*\r?\n[\s\S]*?(?:^[ \t]*\1[ \t]*\r?$|(?![\s\S]))/gm;
const FENCE_LINE = /^[ \t]*(?:```|~~~)[\w-]*[ \t]*\r?$/gm;
const HEADING = /^#{1,6} +/gm;
const EMPHASIS = /(?<![*\p{L}\p{N}])(\*\*|__|\*)(?=[\p{L}\p{N}«"$€£])[^*\n]{1,300}?(?<![\s*])\1(?![*\p{N}])/gu;
const LINK = /\[([^[\]\n]{1,300})\](?=\((?:https?|mailto|tel):)/g;

export function readMarkdown(text: string): Markup {
  const edits: Edit[] = [];
  const drop = (start: number, length: number, put = ""): number =>
    edits.push({ span: [start, start + length], text: put });
  for (const pattern of [FENCE_LINE, HEADING])
    for (const match of matchesOf(text, pattern)) drop(match.index, match[0].length);
  for (const match of matchesOf(text, EMPHASIS)) {
    const size = match[1]?.length ?? 0;
    drop(match.index, size);
    drop(match.index + match[0].length - size, size);
  }
  for (const match of matchesOf(text, LINK)) {
    drop(match.index, 1);
    drop(match.index + match[0].length - 1, 1, " ");
  }
  return { edits, regions: matchesOf(text, FENCED).map((match) => ({ kind: "code", span: spanOfMatch(match) })) };
}
