// Keyboard shortcuts. The pages work without them. Keys go by their place, so that they work in a Russian layout too.
const one = (selector) => document.querySelector(selector);
const rows = [...document.querySelectorAll("a.row")];
const fieldOf = (panel) => panel?.querySelector("textarea, select");

function move(step) {
  rows[Math.min(rows.length - 1, Math.max(0, rows.indexOf(document.activeElement) + step))]?.focus();
}

function press(target) {
  if (target.matches("[data-arms], input")) return target.focus();
  target.click();
  if (target.matches("summary")) fieldOf(target.parentElement).focus();
}

document.addEventListener("keydown", (event) => {
  const panel = one(".actions details[open]");
  const isTyping = event.target.matches("input, textarea, select");
  // A key that is held down must not decide the next item too.
  if (event.repeat && event.code === "Enter" && !isTyping) return event.preventDefault();
  if (event.code === "Escape") {
    panel?.removeAttribute("open");
    return document.activeElement.blur();
  }
  if (panel && event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.matches("select"))) {
    event.preventDefault();
    return panel.querySelector(".panel > button").click();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = rows.length > 0 && { KeyJ: 1, KeyK: -1 }[event.code];
  const target = one(`[data-key="${CSS.escape(event.code)}"]`);
  if (!step && !target) return;
  event.preventDefault();
  if (step) move(step);
  else press(target);
});

one('nav [aria-current="page"]')?.scrollIntoView({ block: "nearest", inline: "center" });
(one("[data-focus]") ?? fieldOf(one(".actions details[open]")) ?? rows[0])?.focus({ preventScroll: true });
