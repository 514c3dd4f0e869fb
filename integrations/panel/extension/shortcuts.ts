/** A key with its modifiers. Ctrl stands for Cmd too. */
export interface Shortcut {
  key: string;
  ctrl: boolean;
  alt: boolean;
  shift: boolean;
}

/** Reads "Enter, Alt+S". It gives undefined when a part is no shortcut. */
export function shortcutsIn(list: string): Shortcut[] | undefined {
  const parts = list.toLowerCase().replaceAll(" ", "").split(",").filter(Boolean);
  if (!parts.every((part) => /^(?:(?:ctrl|cmd|alt|shift)\+)*(?:enter|f\d\d?|[a-z\d])$/.test(part))) return undefined;
  return parts.map((part) => ({
    key: part.split("+").at(-1) ?? "",
    ctrl: /(?:ctrl|cmd)\+/.test(part),
    alt: part.includes("alt+"),
    shift: part.includes("shift+"),
  }));
}

/** A letter is known by its place on the keyboard too, so that Alt+S is caught in a Russian layout. */
export const isPressed = ({ key, ctrl, alt, shift }: Shortcut, event: KeyboardEvent): boolean =>
  [event.key, event.code?.replace(/^Key|^Digit/, "")].some((name) => name?.toLowerCase() === key) &&
  ctrl === (event.ctrlKey || event.metaKey) &&
  alt === event.altKey &&
  shift === event.shiftKey;
