import { isSameText } from "../../core/helpdesk.ts";
import { changesBetween, plainTextOf, rangeOf } from "../../core/rich-text.ts";

/* A reply box is a text field or an editable element. It may lie in a frame, so `instanceof` cannot tell which. */

const EDITABLE = "textarea, input, iframe, [contenteditable]:not([contenteditable=false])";

const isField = (box: Element): box is HTMLTextAreaElement => box.matches("textarea, input");

/** What the agent types in, given the element that the lead named: that element, one inside it, or a frame's body. */
export function editableIn(element: Element): HTMLElement | undefined {
  const inside = [...element.querySelectorAll<HTMLElement>(EDITABLE)].find((each) => each.checkVisibility());
  const found = element.matches(EDITABLE) ? (element as HTMLElement) : inside;
  return found instanceof HTMLIFrameElement ? (found.contentDocument?.body ?? undefined) : found;
}

export const textIn = (element: Element): string => (isField(element) ? element.value : plainTextOf(element));

const sayChanged = (box: HTMLElement): boolean => box.dispatchEvent(new InputEvent("input", { bubbles: true }));

/** `execCommand` is the one way to type into any editor so that its own model and its undo history follow. */
const type = (box: HTMLElement, words: string): boolean =>
  box.ownerDocument.execCommand(words === "" ? "delete" : "insertText", false, words);

function writeField(box: HTMLTextAreaElement, text: string): void {
  box.focus();
  box.select();
  if (box.ownerDocument.activeElement === box) type(box, text);
  if (box.value === text) return;
  box.value = text;
  sayChanged(box);
}

function typeOver(box: HTMLElement, range: Range, words: string): void {
  if (range.collapsed && words === "") return;
  const selection = box.ownerDocument.getSelection();
  selection?.removeAllRanges();
  selection?.addRange(range);
  type(box, words);
}

/** Makes the box read as `text`, and gives the function that puts back what was there. */
export function writeBox(box: HTMLElement, text: string): () => void {
  const before = textIn(box);
  if (isField(box)) {
    writeField(box, text);
    return () => writeField(box, before);
  }
  const copy = box.cloneNode(true);
  box.focus();
  for (const change of changesBetween(before, text)) typeOver(box, rangeOf(box, change), change.words);
  if (!isSameText(textIn(box), text)) {
    const everything = box.ownerDocument.createRange();
    everything.selectNodeContents(box);
    typeOver(box, everything, text);
  }
  return () => {
    box.replaceChildren(...copy.childNodes);
    sayChanged(box);
  };
}
