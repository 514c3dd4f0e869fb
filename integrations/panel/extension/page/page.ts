import { languageOf } from "../../view/language.ts";
import { wordsIn } from "../../view/words.ts";
import type { Setup } from "../services.ts";
import { editableIn } from "./box.ts";
import { createDock } from "./dock.tsx";
import { type Session, startSession } from "./session.ts";
import { shown, ticketKeyOf } from "./ticket.ts";
import { SEND_EVENTS, scriptedSubmitOf, type Try, tryOf } from "./ways-to-send.ts";
import { loadSetup } from "./worker-calls.ts";

/** A box may appear late, a macro may fill it with no event, and a single-page app may turn to another ticket. */
const LOOK_EVERY_MS = 300;

const dock = createDock();
let setup: Setup | undefined;
let session: Session | undefined;

/** Of several boxes, the one that shares the smallest part of the page with an element. */
function nearest(boxes: Element[], to: Element | null | undefined): Element | undefined {
  const start = to?.ownerDocument === document ? to : to?.ownerDocument.defaultView?.frameElement;
  for (let around = start; around; around = around.parentElement) {
    const inside = boxes.filter((box) => around?.contains(box));
    if (inside.length > 0) return inside.find((box) => box === session?.element) ?? inside[0];
  }
  return boxes[0];
}

/** Brings the session in step with the page. */
function look(from?: Element): void {
  if (!setup) return;
  const { site, language } = setup;
  const element = nearest(shown(site.box), from ?? (session?.element.isConnected ? session.element : document.body));
  if (session && (session.element !== element || session.ticketKey !== ticketKeyOf(site))) {
    session.leave();
    session.flow.stop();
    session = undefined;
  }
  if (!element) {
    dock.hide();
    return;
  }
  session ??= startSession(element, setup);
  session.watch();
  const frame = editableIn(element)?.ownerDocument.defaultView;
  if (frame) listenTo(frame);
  const words = wordsIn(languageOf(language === "auto" ? navigator.language : language));
  if (from || element.checkVisibility())
    dock.show({ flow: session.flow, words, sendButtons: shown(site.send) }, element);
  else dock.hide();
}

function intercept(event: Event, attempt: Try | undefined): void {
  if (!attempt) return;
  look(attempt.from);
  // The second half of a double click, or a key that is held down, would send the reply twice.
  const isEcho = (event as UIEvent).detail > 1 || (event as KeyboardEvent).repeat;
  if (!session || !(session.mustHold() || (isEcho && session.isSending()))) return;
  event.stopImmediatePropagation();
  if (attempt.repeat) event.preventDefault();
  if (attempt.repeat && !isEcho) void session.hold(attempt.repeat);
}

function onSendEvent(event: Event): void {
  if (setup && event.target !== dock.host) intercept(event, tryOf(event, setup.site, shown(setup.site.box)));
}

function onInput({ isTrusted, target }: Event): void {
  if (isTrusted && session && editableIn(session.element)?.contains(target as Node)) session.typed();
  look(setup && shown(setup.site.box).find((box) => editableIn(box)?.contains(target as Node)));
}

/** Adding the same listener again does nothing. */
function listenTo(target: Window): void {
  for (const type of SEND_EVENTS) target.addEventListener(type, onSendEvent, { capture: true });
  target.addEventListener("input", onInput, { capture: true });
}

listenTo(window);
navigation.addEventListener("navigate", (event) => {
  if (setup && event.cancelable) intercept(event, scriptedSubmitOf(event, shown(setup.site.box)));
});
addEventListener("pagehide", () => session?.leave());

void loadSetup().then((loaded) => {
  setup = loaded;
  if (setup) setInterval(() => look(), LOOK_EVERY_MS);
});
