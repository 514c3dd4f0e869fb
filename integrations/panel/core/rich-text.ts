import { diffWordsWithSpace } from "diff";

/*
 * A box with formatting is checked as plain text, and changed only where the words differ. So formatting survives a
 * fix, and no markup from a reviewer or a model ever reaches the helpdesk's page.
 */

/** Where a part of the plain text comes from. Line breaks, list marks and links' addresses come from no text node. */
interface Piece {
  start: number;
  node: Text;
}

export interface Change {
  start: number;
  end: number;
  words: string;
}

const BLOCK = /^(?:P|DIV|LI|UL|OL|TR|TABLE|H[1-6]|BLOCKQUOTE|PRE|SECTION|ARTICLE|HEADER|FOOTER|DT|DD|HR)$/;
const UNREAD = /^(?:SCRIPT|STYLE|TEMPLATE|NOSCRIPT)$/;

function flatten(root: Element): { text: string; pieces: Piece[] } {
  const pieces: Piece[] = [];
  let text = "";
  let mark = "";
  const isLineStart = (): boolean => text === "" || text.endsWith("\n");
  const endLine = (): void => {
    if (!isLineStart()) text += "\n";
  };

  function addText(node: Text, quote: string): void {
    const keepsBreaks =
      node.parentElement?.closest("pre") ||
      (node.parentElement && /^pre|break-spaces/.test(getComputedStyle(node.parentElement).whiteSpace));
    const words = node.data.replace(keepsBreaks ? /\u00a0/g : /\s/g, " ");
    if (isLineStart() && /^ *$/.test(words)) return;
    if (isLineStart()) text += quote + mark;
    mark = "";
    pieces.push({ start: text.length, node });
    text += words;
  }

  function visit(node: Node, quote: string): void {
    if (node.nodeType === Node.TEXT_NODE) addText(node as Text, quote);
    if (node.nodeType !== Node.ELEMENT_NODE || UNREAD.test(node.nodeName)) return;
    const element = node as Element;
    const name = element.nodeName;
    const start = text.length;
    if (name === "BR") text += "\n";
    if (BLOCK.test(name)) endLine();
    if (name === "LI" && element.parentElement)
      mark =
        element.parentElement.nodeName === "OL"
          ? `${[...element.parentElement.children].indexOf(element) + 1}. `
          : "- ";
    for (const child of element.childNodes) visit(child, name === "BLOCKQUOTE" ? `${quote}> ` : quote);
    const address = name === "A" && /^(?:https?:\/\/|mailto:|tel:)(.+?)\/?$/i.exec(element.getAttribute("href") ?? "");
    if (address && !text.slice(start).includes(address[1] ?? "")) text += ` (${address[0]})`;
    if (name === "TD" || name === "TH") text += " ";
    if (BLOCK.test(name)) endLine();
  }

  for (const child of root.childNodes) visit(child, "");
  return { text: text.trimEnd(), pieces };
}

/** An element's words, with each link's address after its label so that the address is checked too. */
export const plainTextOf = (root: Element): string => flatten(root).text;

/** The changes that turn one text into another, the last first, so that making one does not move the rest. */
export function changesBetween(before: string, after: string): Change[] {
  const changes: Change[] = [];
  let at = 0;
  for (const { value, added, removed } of diffWordsWithSpace(before, after)) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const words = added ? value : "";
      const [last] = changes;
      // Changes with only a space between them are one, since an editor tidies away a space that is left alone.
      if (last && /^ ?$/.test(before.slice(last.end, at)))
        changes[0] = { start: last.start, end, words: last.words + before.slice(last.end, at) + words };
      else changes.unshift({ start: at, end, words });
    }
    at = end;
  }
  return changes;
}

/** The part of an element that a span of its plain text covers. */
export function rangeOf(root: Element, { start, end }: Change): Range {
  const { pieces } = flatten(root);
  const range = root.ownerDocument.createRange();
  range.selectNodeContents(root);
  const from = pieces.findLast((piece) => piece.start <= start) ?? pieces[0];
  const to = pieces.findLast((piece) => piece.start <= end) ?? pieces[0];
  const offsetIn = (piece: Piece, at: number): number => Math.max(0, Math.min(at - piece.start, piece.node.length));
  if (from) range.setStart(from.node, offsetIn(from, start));
  if (to) range.setEnd(to.node, offsetIn(to, end));
  return range;
}
