import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Panel, type PanelProps, usePanelState } from "../../view/panel.tsx";
import { findingsOf, statusOf } from "../../view/status.ts";
import { adoptStyles } from "../../view/styles.ts";
import dockCss from "./dock.css";

/** The panel floats over a page that has no place for it. Folded, it opens again whenever a reply is stopped. */
function Dock({ flow, words }: PanelProps): JSX.Element {
  const state = usePanelState(flow);
  const [isOpen, setOpen] = useState(true);
  const [isLeft, setLeft] = useState(false);
  const { tone, headline } = statusOf(state, words);
  const count = findingsOf(state)?.verdict.issues.length;
  useLayoutEffect(() => {
    if (tone === "stop" || state.check?.verdict?.review) setOpen(true);
  }, [tone, headline]);
  const fold = words.say(isOpen ? "fold" : "unfold");
  return (
    <aside aria-label="Draftgate" lang={words.language} class={isLeft ? "left" : undefined}>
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
  show(props: PanelProps, box: Element): void;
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
