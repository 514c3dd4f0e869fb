import { existsSync } from "node:fs";
import { chromium } from "playwright-core";

const USUAL = [
  "/usr/bin/chromium",
  "/usr/bin/chromium-browser",
  "/usr/bin/google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export function chromiumPath() {
  const executablePath = process.env.CHROMIUM ?? USUAL.find(existsSync);
  if (!executablePath)
    throw new Error("These tests need Chromium. Install it (apt install chromium), or set CHROMIUM to its path.");
  return executablePath;
}

export const launchChromium = () => chromium.launch({ executablePath: chromiumPath() });
