import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { unzipSync } from "fflate";
import { expect, onTestFinished } from "vitest";
import { serve } from "../../support/servers.ts";
import { handsOn, QUESTION, startGate } from "./gate.ts";

export const ZIP = unzipSync(readFileSync("integrations/panel/dist/draftgate-zendesk.zip"));

const HOST = "draftgate.example.com";

/** Zendesk serves its SDK from its own host and not from npm. This package is a fork of its release 2.0.9. */
const SDK = buildSync({
  stdin: { contents: 'window.ZAFClient = require("zendesk_app_framework_sdk")', resolveDir: "." },
  bundle: true,
  write: false,
}).outputFiles[0].text;

export const entry = (role, content, timestamp, channel = "email") => ({
  author: { role },
  channel: { name: channel },
  message: { content, contentType: "text/html" },
  timestamp,
});

/** Stands in for Zendesk's proxy: it fills in the secure setting, and empties any other placeholder. */
async function proxy(gate, { url, type, headers, contentType, data, secure }) {
  const fill = (text) =>
    text?.replace(/\{\{(.*?)\}\}/g, (_, name) => (secure && name === "setting.key" ? gate.key : ""));
  if (!url.startsWith(`https://${HOST}/`)) return { status: 403 };
  try {
    const response = await fetch(url.replace(`https://${HOST}`, gate.url), {
      method: type,
      headers: { authorization: fill(headers.Authorization), ...(contentType && { "content-type": contentType }) },
      body: fill(data),
    });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  } catch {
    return { status: 502 };
  }
}

/** An agent at a ticket of the stand-in, with the app loaded from the built zip. */
export async function agentInZendesk(browser, { settings, values, profile } = {}) {
  const gate = await startGate(profile);
  const { url } = await serve(({ url: path }, response) => {
    const file = ZIP[path.split("?")[0].slice(1)] ?? readFileSync("test/panel/support/zendesk-parent.html");
    response.writeHead(200, { "content-type": path.endsWith(".js") ? "text/javascript" : "text/html" }).end(file);
  });
  const page = await browser.newPage({ viewport: { width: 960, height: 720 } });
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.route("https://static.zdassets.com/**", (route) =>
    route.fulfill({ contentType: "text/javascript", body: SDK }),
  );
  await page.exposeFunction("zendeskProxy", (options) => proxy(gate, options));
  await page.exposeFunction("zendeskSetup", () => ({
    settings: { host: HOST, ...settings },
    values: {
      "ticket.id": 1042,
      "ticket.conversation": [entry("end-user", QUESTION, "2026-12-01T10:00:00Z")],
      currentUser: { name: "agent-1", locale: "en-US" },
      ...values,
    },
  }));
  await page.goto(url);
  const hands = handsOn(page.frameLocator("iframe").locator(".panel"));
  await hands.panel.waitFor();
  return {
    ...hands,
    gate,
    page,
    box: page.locator("#comment"),
    send: () => page.click("#submit"),
    saved: () => page.evaluate(() => window.saved),
    isRefused: (text) => expect.poll(() => page.innerText("#error")).toContain(text),
  };
}
