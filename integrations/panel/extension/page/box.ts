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

/** `execCommand` types as the agent would, so that the page's scripts and the undo history follow. */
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

/** An editor takes in a new selection, and each change, a moment after the page does. */
const editorSettles = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 20));

async function select(box: HTMLElement, range?: Range): Promise<void> {
  const selection = box.ownerDocument.getSelection();
  box.focus();
  selection?.removeAllRanges();
  if (range) selection?.addRange(range);
  else selection?.selectAllChildren(box);
  await editorSettles();
}

/** Some editors make each change themselves when they hear that it is coming, and `execCommand` does not tell them. */
async function typeOverSelection(box: HTMLElement, words: string): Promise<void> {
  const dataTransfer = new DataTransfer();
  dataTransfer.setData("text/plain", words);
  const change =
    words === "" ? { inputType: "deleteContentBackward" } : { inputType: "insertReplacementText", dataTransfer };
  if (box.dispatchEvent(new InputEvent("beforeinput", { ...change, bubbles: true, cancelable: true })))
    type(box, words);
  await editorSettles();
}

async function writeEditable(box: HTMLElement, text: string): Promise<void> {
  for (const change of changesBetween(textIn(box), text)) {
    const range = rangeOf(box, change);
    if (range.collapsed && change.words === "") continue;
    await select(box, range);
    await typeOverSelection(box, change.words);
  }
  if (isSameText(textIn(box), text)) return;
  await select(box);
  await typeOverSelection(box, text);
}

const elementsIn = (box: HTMLElement): number => box.querySelectorAll("*").length;

/** Makes the box read as `text`, and gives the function that puts back what was there. */
export async function writeBox(box: HTMLElement, text: string): Promise<() => Promise<void>> {
  const before = textIn(box);
  if (isField(box)) {
    writeField(box, text);
    return async () => writeField(box, before);
  }
  const [html, elements] = [box.innerHTML, elementsIn(box)];
  await writeEditable(box, text);
  return async () => {
    await writeEditable(box, before);
    if (elementsIn(box) >= elements) return;
    // Typing brought the words back, but not a link or a picture that was among them.
    await select(box);
    box.ownerDocument.execCommand("insertHTML", false, html);
    await editorSettles();
    await writeEditable(box, before);
  };
}
