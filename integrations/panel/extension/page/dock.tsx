import { type JSX, render } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Panel, type PanelProps, usePanelState } from "../../view/panel.tsx";
import { findingsOf, statusOf } from "../../view/status.ts";
import { adoptStyles } from "../../view/styles.ts";
import dockCss from "./dock.css";

interface DockProps extends PanelProps {
  sendButtons: Element[];
}

const covers = (area: DOMRect, element: Element): boolean => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return left < area.right && area.left < right && top < area.bottom && area.top < bottom;
};

/** Whether the panel lies over a Send button, and would not on the other side. */
function isInTheWay(panel: Element, sendButtons: Element[]): boolean {
  const here = panel.getBoundingClientRect();
  const across = new DOMRect(document.documentElement.clientWidth - here.right, here.top, here.width, here.height);
  return sendButtons.some((button) => covers(here, button)) && !sendButtons.some((button) => covers(across, button));
}

/** The panel floats over a page that has no place for it. Folded, it opens again whenever a reply is stopped. */
function Dock({ flow, words, sendButtons }: DockProps): JSX.Element {
  const state = usePanelState(flow);
  const [isOpen, setOpen] = useState(true);
  const [isLeft, setLeft] = useState(false);
  const { tone, headline } = statusOf(state, words);
  const count = findingsOf(state)?.verdict.issues.length;
  useLayoutEffect(() => {
    if (tone === "stop" || state.check?.verdict?.review) setOpen(true);
  }, [tone, headline]);
  const aside = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (aside.current && isInTheWay(aside.current, sendButtons)) setLeft(!isLeft);
  }, [sendButtons]);
  const fold = words.say(isOpen ? "fold" : "unfold");
  return (
    <aside ref={aside} aria-label="Draftgate" lang={words.language} class={isLeft ? "left" : undefined}>
      <header>
        <b>Draftgate{!isOpen && count ? ` · ${count}` : ""}</b>
        <button type="button" aria-label={words.say("move")} title={words.say("move")} onClick={() => setLeft(!isLeft)}>
          {isLeft ? "→" : "←"}
        </button>
        <button type="button" aria-label={fold} title={fold} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "–" : "+"}
        </button>
      </header>
      <div class="body" hidden={!isOpen}>
        <Panel flow={flow} words={words} />
      </div>
    </aside>
  );
}

export interface DockControl {
  host: HTMLElement;
  show(props: DockProps, box: Element): void;
  hide(): void;
}

export function createDock(): DockControl {
  const host = document.createElement("draftgate-panel");
  const root = host.attachShadow({ mode: "open" });
  adoptStyles(root, dockCss);
  return {
    host,
    show(props, box) {
      // All that lies outside a modal dialog is deaf to clicks.
      const parent = box.closest("dialog") ?? document.documentElement;
      if (host.parentElement !== parent) parent.append(host);
      render(<Dock {...props} />, root);
    },
    hide: () => host.remove(),
  };
}
