import { beforeAll, expect, test } from "vitest";
import { blocksOf } from "../../support/markdown.ts";
import { PASSWORD } from "../../support/review.ts";
import { startExtension } from "../support/extension.ts";
import { GOOD, handsOn, picture, QUESTION, RUDE, startGate } from "../support/gate.ts";
import { installHelpdesk, startHelpdesk, startMailServer } from "./servers.ts";

beforeAll(installHelpdesk);

test("in django-helpdesk a bad reply is stopped, mended and sent, and only the mended text is mailed", async () => {
  const { port, mails } = await startMailServer();
  const [address, gate, extension] = await Promise.all([
    startHelpdesk(port, PASSWORD, QUESTION),
    startGate(),
    startExtension({ viewport: { width: 1280, height: 960 } }),
  ]);
  const page = await extension.context.newPage();
  await page.goto(`${address}/login/?next=/tickets/1/`);
  await page.fill("[name=username]", "agent");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
  const box = page.locator("#commentBox");
  const save = page.locator("#ticket-respond-form").getByRole("button", { name: "Save" });
  const respond = () => page.getByRole("tab", { name: "Respond" }).click();

  // The lead sets the site up by clicking its parts.
  const { settings } = extension;
  await extension.allow(address);
  await settings.getByLabel("Draftgate's address").fill(gate.url);
  await settings.getByLabel("Panel key").fill(gate.key);
  await settings.getByRole("button", { name: "Add a helpdesk" }).click();
  await settings.getByLabel("Helpdesk's address").fill(address);
  await settings.getByText("More parts").click();
  await extension.pick("Customer's messages", page.locator("#followup-list").getByText(QUESTION));
  await respond();
  await extension.pick("Reply box", box);
  await extension.pick("Send button", save);
  await page.uncheck("#id_public");
  await extension.pick("Switch that is set to an internal note", page.locator("#id_public"));
  await extension.save();
  await picture(settings, "settings", { fullPage: true });

  await page.reload();
  await respond();
  const { panel, says, press } = handsOn(page.getByRole("complementary", { name: "Draftgate" }));
  await says("Write your reply");
  await box.pressSequentially(RUDE);
  await says("Issues to look at");
  expect(await panel.innerText()).toContain("Blames the customer");
  await save.click();
  await says("Not sent: the reply needs an edit.");
  expect([mails, await box.inputValue()]).toEqual([[], RUDE]);
  expect(gate.checks()).toMatchObject([{ history: [{ role: "customer", text: QUESTION }] }]);
  await picture(page, "extension");

  await press("Remove the sentence");
  await says("No issues so far");
  await Promise.all([page.waitForEvent("load"), save.click()]);
  await page.locator("#followup-list").getByText(GOOD).waitFor();
  await expect.poll(gate.log).toEqual([
    ["edit", GOOD],
    ["send", GOOD],
  ]);

  // A private note with the same words is saved unchecked, and mails nothing.
  await respond();
  await page.uncheck("#id_public");
  await box.fill(RUDE);
  await says("Internal notes are not checked");
  await Promise.all([page.waitForEvent("load"), save.click()]);
  await page.locator("#followup-list").getByText(RUDE).waitFor();

  expect(gate.checks()).toHaveLength(2);

  // The manual's selectors tell the three kinds of message apart.
  const manual = blocksOf("docs/panel.md").find(({ text }) => text.includes("#commentBox"));
  await extension.setUp(gate, { ...JSON.parse(manual.text).sites[0], address });
  await page.reload();
  await respond();
  await says("Write your reply");
  await box.fill(RUDE);
  await save.click();
  await says("Not sent");
  expect(gate.checks().at(-1)).toMatchObject({
    history: [
      { role: "customer", text: QUESTION },
      { role: "agent", text: GOOD },
      { role: "note", text: RUDE },
    ],
    customer_context: { customer: "customer@example.com" },
    attachments: [],
  });

  expect(mails).toEqual([
    { to: ["customer@example.com"], text: expect.stringContaining(GOOD), html: expect.stringContaining(GOOD) },
  ]);
  expect(JSON.stringify(mails)).not.toContain("fault");
});
