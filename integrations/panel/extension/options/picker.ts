import type { Part } from "../settings.ts";
import { meantBy, selectorFor } from "./selector.ts";

export interface Picked {
  selector: string;
  /** How many elements of the page it finds. */
  count: number;
}

declare global {
  /** Set in the extension's own world of a helpdesk's tab, where the settings page calls it. */
  var pickPart: (part: Part, hint: string) => Promise<Picked | undefined>;
}

/** A sheet over the page takes the click, so that picking the Send button sends nothing. */
globalThis.pickPart = (part, hint) =>
  new Promise((resolve) => {
    const sheet = document.createElement("draftgate-picker");
    const outline = document.createElement("div");
    const banner = document.createElement("div");
    sheet.style.cssText =
      "all:initial;position:fixed;inset:0;z-index:2147483647;display:block;cursor:crosshair;background:#3b5bdb11";
    outline.style.cssText = "position:fixed;outline:3px solid #3b5bdb;pointer-events:none";
    banner.style.cssText = "padding:12px;background:#3b5bdb;color:#fff;font:16px system-ui;text-align:center";
    banner.textContent = hint;
    sheet.append(outline, banner);
    document.documentElement.append(sheet);

    const under = ({ clientX, clientY }: MouseEvent): Element =>
      meantBy(
        document
          .elementsFromPoint(clientX, clientY)
          .find((each) => !sheet.contains(each) && each.localName !== "draftgate-panel") ?? document.body,
        part,
      );
    const listening = new AbortController();
    function finish(picked?: Picked): void {
      sheet.remove();
      listening.abort();
      resolve(picked);
    }
    sheet.addEventListener("mousemove", (event) => {
      const { left, top, width, height } = under(event).getBoundingClientRect();
      Object.assign(outline.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    });
    sheet.addEventListener("click", (event) => {
      event.stopPropagation();
      const selector = selectorFor(under(event), part);
      finish({ selector, count: document.querySelectorAll(selector).length });
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && finish(), { capture: true, signal: listening.signal });
  });
