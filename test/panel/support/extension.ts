import { resolve } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { chromiumPath } from "../../support/browser.ts";

const FOLDER = resolve("integrations/panel/dist/extension");

/** Chromium with the built extension as it ships, and its settings page open. */
export async function startExtension(options = {}) {
  const context = await chromium.launchPersistentContext("", {
    executablePath: chromiumPath(),
    args: [`--disable-extensions-except=${FOLDER}`, `--load-extension=${FOLDER}`],
    locale: "en-GB",
    ...options,
  });
  context.setDefaultTimeout(20_000);
  // A helpdesk has script errors of its own, so only those of the extension count.
  const faults = [];
  context.on("weberror", (error) => /chrome-extension:/.test(error.error().stack) && faults.push(error.error().stack));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  // The extension opens its settings by itself when it is installed.
  const findSettings = () => context.pages().find((page) => page.url().endsWith("/options.html"));
  await expect.poll(findSettings).toBeDefined();
  const settings = findSettings();
  const outcome = () => settings.getByRole("status").innerText();

  /** No test can click the browser's own Allow prompt. After a grant on chrome://extensions, the browser shows none. */
  async function allow(origin) {
    const page = await context.newPage();
    await page.goto("chrome://extensions");
    await page.evaluate(
      ([id, host]) => chrome.developerPrivate.addHostPermission(id, host),
      [new URL(settings.url()).host, `${origin}/*`],
    );
    await page.close();
  }

  async function load(file) {
    const buffer = Buffer.from(typeof file === "string" ? file : JSON.stringify(file));
    await settings.setInputFiles("[type=file]", { name: "settings.json", mimeType: "application/json", buffer });
    await expect.poll(outcome).not.toBe("");
  }

  async function save(expected = /^(?:Saved|Сохранено)/) {
    await settings.locator("[type=submit]").click();
    await expect.poll(outcome).toMatch(expected);
  }

  return {
    context,
    settings,
    outcome,
    allow,
    load,
    save,
    /** Loads a lead's file and saves it, as an agent does. */
    async setUp(gate, site, more = {}) {
      await allow(site.address);
      await load({ address: gate.url, key: gate.key, sites: [site], ...more });
      await save();
    },
    /** Presses Pick beside a field, and clicks the middle of an element in the helpdesk's tab. */
    async pick(field, target) {
      await target.scrollIntoViewIfNeeded();
      await settings.getByRole("button", { name: `Pick: ${field}` }).click();
      await target.page().locator("draftgate-picker").waitFor();
      const { x, y, width, height } = await target.boundingBox();
      await target.page().mouse.click(x + width / 2, y + height / 2);
      await expect.poll(outcome).toContain(`${field}: found`);
    },
  };
}
