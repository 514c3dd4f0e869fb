import type { Part } from "../settings.ts";

/* Turns a click into a selector that should also hold on other tickets. So it uses no name with a number in it. */

const NAMING = ["data-testid", "data-test-id", "data-test", "data-qa", "name"];
const STATES = ["aria-selected", "aria-pressed", "aria-checked"];
const STATE_CLASS = /active|selected|checked|current|focus|hover|disabled|^show$|^open$/i;
const MESSAGES: Part[] = ["thread", "replies", "notes"];
/** These find all that look like the clicked one. The others find it alone. */
const MANY: Part[] = [...MESSAGES, "attachments"];

const isLasting = (name: string): boolean => !/\d{2}|^\d|:|[a-z]\d[a-z]/i.test(name);

function stepOf(element: Element, isOneOfMany: boolean): string {
  if (!isOneOfMany && element.id && isLasting(element.id)) return `#${CSS.escape(element.id)}`;
  const attribute = [...NAMING, ...(element.matches("button, input") ? ["type"] : [])].find((name) =>
    isLasting(element.getAttribute(name) ?? "0"),
  );
  const classes = [...element.classList].filter((name) => isLasting(name) && !STATE_CLASS.test(name));
  return [
    element.localName,
    attribute ? `[${attribute}=${JSON.stringify(element.getAttribute(attribute))}]` : "",
    ...classes.slice(0, 3).map((name) => `.${CSS.escape(name)}`),
  ].join("");
}

/** Adds the element's parents until it is told from all others, or for one of many, up to a parent with a name. */
function pathTo(element: Element, isOneOfMany: boolean): string {
  let path = stepOf(element, isOneOfMany);
  const isEnough = (): boolean =>
    path.startsWith("#") || (!isOneOfMany && document.querySelectorAll(path).length === 1);
  for (let above = element.parentElement; above && above !== document.body && !isEnough(); above = above.parentElement)
    path = `${stepOf(above, isOneOfMany && !(above.id && !/\d/.test(above.id)))} > ${path}`;
  if (isOneOfMany || document.querySelectorAll(path).length === 1) return path;
  return `${path}:nth-child(${[...(element.parentElement?.children ?? [])].indexOf(element) + 1})`;
}

/** The lead clicks the switch while it is set to a note, and the selector holds only while it is set so. */
function stateOf(element: Element): string {
  if (element instanceof HTMLInputElement) return element.checked ? ":checked" : ":not(:checked)";
  const attribute = STATES.find((name) => element.hasAttribute(name));
  if (attribute) return `[${attribute}="${element.getAttribute(attribute)}"]`;
  const name = [...element.classList].find((each) => /active|selected|checked|current/i.test(each));
  return name ? `.${CSS.escape(name)}` : "";
}

/** The element that a click inside it stands for. */
export function meantBy(clicked: Element, part: Part): Element {
  const control = clicked.closest("label")?.control;
  if (part === "box") return clicked.closest("textarea, [contenteditable]:not([contenteditable=false])") ?? clicked;
  if (part === "send") return clicked.closest("button, a, input, [role=button]") ?? clicked;
  if (part === "note") return control ?? clicked.closest("input, button, a, [role]") ?? clicked;
  if (MESSAGES.includes(part)) return clicked.closest(":not(p, b, i, a, em, strong, span, br)") ?? clicked;
  return control ?? clicked;
}

export const selectorFor = (element: Element, part: Part): string =>
  pathTo(element, MANY.includes(part)) + (part === "note" ? stateOf(element) : "");
