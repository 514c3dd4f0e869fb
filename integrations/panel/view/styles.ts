import panelCss from "./panel.css";

/** A sheet made in code is not subject to the page's content security policy, as a style element would be. */
export function adoptStyles(root: DocumentOrShadowRoot, shellCss: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(panelCss + shellCss);
  root.adoptedStyleSheets = [sheet];
}
