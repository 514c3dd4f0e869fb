import { type Flow, startFlow } from "../../core/flow.ts";
import { isBlank, isSameText, needsCheck, type Reply } from "../../core/helpdesk.ts";
import type { Setup } from "../services.ts";
import { editableIn, textIn, writeBox } from "./box.ts";
import { isNote, ticketKeyOf, ticketOf } from "./ticket.ts";
import { gateway, memory } from "./worker-calls.ts";

/** The panel's work on one box of one ticket. */
export interface Session {
  element: Element;
  ticketKey: string;
  flow: Flow;
  /** Whether a try to send has to wait for the panel. */
  mustHold(): boolean;
  /** Whether a reply has just been let out, and has not gone yet. */
  isSending(): boolean;
  /** Checks the reply, and calls `repeat` if it may go out. */
  hold(repeat: () => void): Promise<void>;
  /** Looks at the box, for new text or for the sign that the reply has gone. */
  watch(): void;
  /** The agent is typing, so an empty box would be no sign that anything was sent. */
  typed(): void;
  /** The page is going, or the box or its ticket has. */
  leave(): void;
}

/** How long the helpdesk gets to send a reply that has passed. Until then that text is not held again. */
const SENDING_MS = 30_000;

export function startSession(element: Element, { site, when_unreachable }: Setup): Session {
  const ticketKey = ticketKeyOf(site);
  let lastRepeat: (() => void) | undefined;
  let released: { text: string; until: number } | undefined;
  let isHolding = false;

  function box(): HTMLElement {
    const editable = editableIn(element);
    if (!editable) throw new Error("The reply box cannot be read.");
    return editable;
  }
  const isHere = (): boolean => element.isConnected && ticketKeyOf(site) === ticketKey;
  const reply = (): Reply => ({ text: textIn(box()), isNote: isNote(site) });
  const sending = (): typeof released => (released && Date.now() < released.until ? released : undefined);

  const flow = startFlow({
    helpdesk: {
      read: async () => reply(),
      ticket: async () => ticketOf(site),
      write: async (text) => writeBox(box(), text),
      send: () => lastRepeat && void hold(lastRepeat),
    },
    gateway,
    memory,
    ticketKey,
    whenUnreachable: when_unreachable,
  });

  async function hold(repeat: () => void): Promise<void> {
    if (isHolding) return;
    isHolding = true;
    lastRepeat = repeat;
    const maySend = await flow.maySend();
    isHolding = false;
    if (!maySend || !isHere()) return;
    released = { text: flow.store.get().reply.text, until: Date.now() + SENDING_MS };
    repeat();
  }

  function leave(): void {
    if (sending()) flow.sent();
    released = undefined;
  }

  return {
    element,
    ticketKey,
    flow,
    mustHold() {
      // A box in another site's frame cannot be read. It is held, so that the panel can say so.
      if (!editableIn(element)) return !sending();
      const now = reply();
      const passed = sending()?.text;
      return needsCheck(now) && (passed === undefined || !isSameText(passed, now.text));
    },
    isSending: () => sending() !== undefined,
    hold,
    watch() {
      const editable = editableIn(element);
      if (!editable || !element.checkVisibility() || isBlank(textIn(editable))) leave();
      void flow.refresh();
    },
    typed() {
      released = undefined;
    },
    leave,
  };
}
