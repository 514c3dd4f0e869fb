import type { VNode } from "preact";
import { render } from "preact-render-to-string";
import type { Language } from "../../../shared/messages/catalog.ts";
import { readAsset } from "../assets.ts";
import { VisitContext } from "./visit.ts";

export const standaloneHtml = (view: VNode, language: Language): string =>
  render(<VisitContext.Provider value={{ language, csrf: "", here: "" }}>{view}</VisitContext.Provider>);

/** A report is its start, its cases and its end, so that the cases need not be held in memory. It loads nothing and runs no script. */
export const standaloneStart = (top: VNode, language: Language): string =>
  `<!doctype html><html lang="${language}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Draftgate</title><style>${readAsset("review.css")}</style></head><body><main class="report">${standaloneHtml(top, language)}`;

export const REPORT_END = "</main></body></html>\n";
