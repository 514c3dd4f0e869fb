import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./browser.ts";
import { folderWith } from "./fleet.ts";
import { PASSWORD, signedIn } from "./review.ts";

export const PHONE = { viewport: { width: 360, height: 740 } };

/** The wait for a page that has work to do before it answers, such as reading an upload. */
const SLOW_PAGE = { timeout: 40_000 };

/** What a person does with a page. */
function handsOn(page, role) {
  const loading = async (act) => {
    await Promise.all([page.waitForEvent("load", SLOW_PAGE), act()]);
  };
  /** Presses keys, the last of which loads a page. */
  const go = (...keys) =>
    loading(async () => {
      for (const key of keys) await page.keyboard.press(key);
    });
  return {
    page,
    go,
    text: (selector) => page.locator(selector).first().textContent(),
    /** Presses a button by key. A click right after a page has opened could be taken for half of a double click. */
    press: (name) => loading(() => page.getByRole("button", { name }).first().press("Enter")),
    follow: (name) => loading(() => page.getByRole("link", { name }).first().click()),
    /** Chooses files, each a path or a name with its content, and sends them. */
    async upload(...files) {
      const chosen = files.map((file) =>
        typeof file === "string" ? file : join(folderWith({ [file[0]]: file[1] }), file[0]),
      );
      await page.setInputFiles("[type=file]", chosen);
      await loading(() => page.locator("form:has([type=file]) button").press("Enter", SLOW_PAGE));
    },
    async saved(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
      return readFileSync(await download.path(), "utf8");
    },
    fits: async () =>
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width),
    async signIn() {
      await page.fill("[name=name]", role);
      await page.fill("[name=password]", PASSWORD);
      await go("Enter");
    },
  };
}

/**
 * Starts a browser for a test file. The function that it gives opens a page in which the user has signed in through
 * the form. That page fails its test on a dialog, a script error or a request elsewhere.
 */
export async function openBrowser() {
  const browser = await launchChromium();
  afterAll(() => browser.close());
  return async (fleet, { role = "reviewer", path = "/review", hasLogin = true, ...options } = {}) => {
    const api = hasLogin && (await signedIn(fleet, role, role));
    const context = await browser.newContext({ locale: "en-GB", ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(fleet.url) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    const hands = handsOn(page, role);
    await page.goto(fleet.url + path);
    if (hasLogin) await hands.signIn();
    return { ...hands, api };
  };
}
