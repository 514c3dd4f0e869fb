import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startExtension } from "./support/extension.ts";
import { handsOn, RUDE, startGate } from "./support/gate.ts";
import { agentAt, FORM, servePage } from "./support/pages.ts";

const grantsOf = ({ settings }) => settings.evaluate(async () => (await chrome.permissions.getAll()).origins);

test("a lead sets a site up by clicking, and an agent by loading the lead's file", async () => {
  const [gate, desk, lead] = await Promise.all([startGate(), servePage(FORM), startExtension()]);
  expect(await grantsOf(lead)).toEqual([]);
  const ticket = await lead.context.newPage();
  await ticket.goto(`${desk.url}/tickets/1`);
  await lead.allow(desk.url);
  const { settings } = lead;
  await settings.getByLabel("Draftgate's address").fill(`${gate.url}/`);
  await settings.getByLabel("Panel key").fill(gate.key);
  await settings.getByRole("button", { name: "Add a helpdesk" }).click();
  await settings.getByLabel("Helpdesk's address").fill(ticket.url());
  await lead.pick("Reply box", ticket.locator("#box"));
  await lead.pick("Send button", ticket.locator("#send b"));
  await lead.pick("Customer's messages", ticket.locator(".in p"));
  await settings.getByText("More parts").click();
  await ticket.check("#private");
  await lead.pick("Switch that is set to an internal note", ticket.locator("#private"));
  await lead.save(/Saved. The profile is agents/);
  expect([await grantsOf(lead), desk.sent()]).toEqual([[`${desk.url}/*`], []]);

  const [download] = await Promise.all([
    settings.waitForEvent("download"),
    settings.getByRole("button", { name: "Download" }).click(),
  ]);
  const file = readFileSync(await download.path(), "utf8");
  expect(JSON.parse(file).sites).toMatchObject([
    { address: desk.url, box: "#box", send: "#send", thread: "#thread > div.message.in", note: "#private:checked" },
  ]);

  const agent = await startExtension();
  await agent.allow(desk.url);
  await agent.load(file);
  await agent.save();
  const page = await agent.context.newPage();
  await page.goto(ticket.url());
  const { says } = handsOn(page.getByRole("complementary"));
  await says("Write your reply");
  await page.fill("#box", RUDE);
  await page.click("#send");
  await says("Not sent");
});

test("wrong settings are refused with the reason, and the saved ones stay", async () => {
  const { gate, desk, extension } = await agentAt(FORM);
  const site = { address: desk.url, box: "#box", send: "#send", thread: ".in" };
  const stored = () => extension.settings.evaluate(() => chrome.storage.local.get("settings"));
  const before = await stored();
  for (const [change, reason] of [
    [{ key: gate.strongKey }, /not a panel key/],
    [{ key: "guess" }, /does not know this key/],
    [{ address: desk.url }, /does not answer at this address/],
    [{ address: "draftgate.example.com" }, /starts with https/],
    [{ sites: [{ ...site, address: "https://*.example.com" }] }, /starts with https/],
    [{ sites: [{ ...site, send: "" }] }, /Send button: pick this part/],
    [{ sites: [{ ...site, thread: "div[class" }] }, /Customer's messages: pick this part/],
    [{ sites: [{ ...site, shortcuts: "Ctrl-Return" }] }, /write the keys as/],
    [{ sites: [{ ...site, replies: site.thread }] }, /look the same as the customer's/],
    [{ sites: [site, site] }, /listed twice/],
  ]) {
    await extension.settings.reload();
    await extension.load({ address: gate.url, key: gate.key, sites: [site], ...change });
    await extension.save(reason);
  }
  await extension.load("{}");
  await expect.poll(extension.outcome).toContain("not a Draftgate settings file");
  expect(await stored()).toEqual(before);
});

test("the extension runs only on its sites, keeps the key from their tabs, and gives up a removed site", async () => {
  const { gate, extension, page } = await agentAt(FORM);
  const devtools = await extension.context.newCDPSession(page);
  const worlds = [];
  devtools.on("Runtime.executionContextCreated", ({ context }) => worlds.push(context));
  await devtools.send("Runtime.enable");
  const { result } = await devtools.send("Runtime.evaluate", {
    contextId: worlds.find(({ name }) => name === "Draftgate").id,
    expression: `Promise.allSettled([
      chrome.runtime.sendMessage({ name: "setup", values: [] }),
      (async () => chrome.storage.local.get("settings"))(),
    ]).then(JSON.stringify)`,
    awaitPromise: true,
  });
  expect(result.value).toContain("#box");
  expect(result.value + (await page.content())).not.toContain(gate.key);

  const other = await servePage(FORM);
  await page.goto(`${other.url}/tickets/1`);
  await page.fill("#box", RUDE);
  await page.click("#send");
  await expect.poll(other.replies).toEqual([RUDE]);

  await extension.settings.getByRole("button", { name: "Remove this helpdesk" }).click();
  await extension.save();
  expect(await grantsOf(extension)).toEqual([]);
  expect(await extension.settings.evaluate(() => chrome.scripting.getRegisteredContentScripts())).toEqual([]);
});

test("a site on the usual HTTPS port is guarded", async () => {
  const [gate, extension] = await Promise.all([startGate(), startExtension()]);
  const address = "https://help.example.com";
  await extension.context.route(`${address}/**`, (route) => route.fulfill({ contentType: "text/html", body: FORM }));
  await extension.setUp(gate, { address, box: "#box", send: "#send", thread: ".in" });
  const page = await extension.context.newPage();
  await page.goto(`${address}/ticket?id=7&session=${"a1".repeat(16)}`);
  const { says } = handsOn(page.getByRole("complementary"));
  await says("Write your reply");
  await page.fill("#box", RUDE);
  await page.click("#send");
  await says("Not sent");
  expect(gate.checks()).toMatchObject([{ ticket_id: "help.example.com/ticket?id=7" }]);
});
