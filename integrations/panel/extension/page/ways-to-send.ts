import type { Site } from "../settings.ts";
import { isPressed, shortcutsIn } from "../shortcuts.ts";

/** An event that may send the reply. */
export interface Try {
  /** Where it came from, which tells the box on a page that has several. */
  from: Element;
  /** Makes it happen after all. An event that only leads up to another, as mousedown does to click, has none. */
  repeat?(): void;
}

const PRESS = ["pointerdown", "mousedown", "pointerup", "mouseup"];
const KEYS = ["keydown", "keypress", "keyup"];

export const SEND_EVENTS = [...PRESS, "click", "dblclick", ...KEYS, "submit"];

/** A page may draw its button anew while the check runs. */
function press(button: Element, site: Site): void {
  const target = button.isConnected
    ? button
    : [...document.querySelectorAll(site.send)].find(
        (each) => each.textContent === button.textContent && each.checkVisibility(),
      );
  const init = { bubbles: true, cancelable: true, composed: true, view: window };
  for (const type of [...PRESS, "click"])
    target?.dispatchEvent(type.startsWith("mouse") ? new MouseEvent(type, init) : new PointerEvent(type, init));
}

function strike(target: Element, { key, code, keyCode, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): void {
  const init = {
    key,
    code,
    keyCode,
    ctrlKey,
    metaKey,
    altKey,
    shiftKey,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  const isLeftAlone = target.dispatchEvent(new KeyboardEvent("keydown", init));
  if (isLeftAlone) target.dispatchEvent(new KeyboardEvent("keypress", { ...init, charCode: keyCode }));
  target.dispatchEvent(new KeyboardEvent("keyup", init));
}

/** Enter with Ctrl or Cmd sends in most helpdesks. A plain key counts only in the box, since elsewhere it is typing. */
function isShortcut(event: KeyboardEvent, site: Site, isInBox: boolean): boolean {
  if (event.isComposing) return false;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return true;
  return (shortcutsIn(site.shortcuts) ?? []).some(
    (shortcut) => isPressed(shortcut, event) && (isInBox || shortcut.ctrl || shortcut.alt),
  );
}

/** What an event would send, or undefined when it has nothing to do with sending. */
export function tryOf(event: Event, site: Site, boxes: Element[]): Try | undefined {
  const from = event.target as Element;
  if (from.nodeType !== Node.ELEMENT_NODE) return undefined;
  if (event.type === "submit") {
    const form = from as HTMLFormElement;
    const { submitter } = event as SubmitEvent;
    const repeat = (): void =>
      HTMLFormElement.prototype.requestSubmit.call(form, submitter?.isConnected ? submitter : null);
    return boxes.some((box) => form.contains(box) || (box as HTMLInputElement).form === form)
      ? { from, repeat }
      : undefined;
  }
  const button = from.closest(site.send);
  if (!KEYS.includes(event.type))
    return button ? { from, repeat: event.type === "click" ? () => press(button, site) : undefined } : undefined;
  const key = event as KeyboardEvent;
  const isFirst = event.type === "keydown";
  if (button && (key.key === "Enter" || key.key === " "))
    return { from, repeat: isFirst ? () => press(button, site) : undefined };
  const isInBox = from.ownerDocument !== document || boxes.some((box) => box.contains(from));
  return isShortcut(key, site, isInBox) ? { from, repeat: isFirst ? () => strike(from, key) : undefined } : undefined;
}

/** A script's `form.submit()` fires no submit event. It shows only as a navigation that carries the form's data. */
export function scriptedSubmitOf({ formData }: NavigateEvent, boxes: Element[]): Try | undefined {
  const field = boxes.find((box) => formData?.has(box.getAttribute("name") ?? ""));
  const form = (field as HTMLTextAreaElement | undefined)?.form;
  return form ? { from: form, repeat: () => HTMLFormElement.prototype.submit.call(form) } : undefined;
}
