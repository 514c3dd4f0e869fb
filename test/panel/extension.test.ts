import { expect, test } from "vitest";
import { answerWith, BLAME, GOOD, QUESTION, RUDE } from "./support/gate.ts";
import { APP, agentAt, FORM, FRAMED } from "./support/pages.ts";

const WAYS = {
  "a click": (page) => page.click("#send b"),
  "a double click": (page) => page.dblclick("#send"),
  "the space bar on the button": (page) => page.press("#send", "Space"),
  "Enter in another field": (page) => page.press("#subject", "Enter"),
  "Ctrl+Enter": (page) => page.press("#box", "Control+Enter"),
  "the site's own shortcut": (page) => page.press("#box", "Alt+s"),
  "requestSubmit()": (page) => page.evaluate(() => document.forms[0].requestSubmit()),
  "a script's submit()": (page) => page.evaluate(() => document.querySelector("#scripted").click()),
};

test("every way to send a form stops a bad reply, and sends a good one once", { timeout: 180_000 }, async () => {
  const { gate, desk, page, box, says } = await agentAt(FORM, { site: { shortcuts: "Alt+S" } });
  for (const [index, [way, send]] of Object.entries(WAYS).entries()) {
    await page.goto(`${desk.url}/tickets/${index}`);
    await says("Write your reply");
    await box.fill(RUDE);
    await send(page);
    await says("Not sent");
    expect([await box.inputValue(), desk.sent().length], way).toEqual([RUDE, index]);
    // Playwright's own fill would wait for ever on a navigation that the panel has cancelled.
    await page.evaluate(() => document.querySelector("#box").select());
    await page.keyboard.insertText(GOOD);
    await send(page);
    await page.getByText("Done").waitFor();
    expect(desk.replies(), way).toEqual(Array(index + 1).fill(GOOD));
    await expect.poll(gate.reports, { message: way }).toHaveLength(2 * (index + 1));
  }
  expect(desk.sent()[0].then).toBe("close");
  expect(await gate.openItems()).toEqual([]);
});

test("a private note is not checked, and the same words as a reply are, with its files", async () => {
  const site = { note: "#private:checked", attachments: "#files" };
  const { gate, desk, page, box, send, says } = await agentAt(FORM, { site });
  await page.setInputFiles("#files", { name: "hours.pdf", mimeType: "application/pdf", buffer: Buffer.from("x") });
  await box.fill(RUDE);
  await send();
  await says("Not sent");
  await page.check("#private");
  await says("Internal notes are not checked");
  await send();
  await expect.poll(desk.replies).toEqual([RUDE]);
  expect(gate.checks()).toMatchObject([
    { history: [{ role: "customer", text: QUESTION }], attachments: [{ name: "hours.pdf" }] },
  ]);
  expect(gate.reports()).toEqual([]);
});

test("a text that changes during its check is not sent, and more clicks start no more checks", async () => {
  const { gate, desk, box, send, says } = await agentAt(FORM);
  const release = gate.holdBack("/v1/checks");
  await box.fill(GOOD);
  await send();
  await send();
  await box.fill(RUDE);
  release();
  await says("the text changed during the check");
  expect([desk.sent(), gate.checks().length]).toEqual([[], 1]);
});

test("a late preview is dropped, a fix is not applied to a changed text, and a rate limit is waited out", async () => {
  const { gate, page, box, says, panel } = await agentAt(FORM);
  const release = gate.holdBack("/v1/previews");
  await box.fill(RUDE);
  await expect.poll(gate.previews).toHaveLength(1);
  gate.meddle = (_call, response) => {
    gate.meddle = undefined;
    return answerWith(response, 429, {}, { "retry-after": "1" });
  };
  await box.fill(GOOD);
  await says("No issues so far");
  release();
  await box.fill(`Hello, {{first_name}}! ${GOOD}`);
  await says("Issues to look at");
  expect(await panel.innerText()).not.toContain(BLAME);

  // A macro changes the text with no event, just before the click.
  await page.evaluate((text) => {
    document.querySelector("#box").value = text;
    document.querySelector("draftgate-panel").shadowRoot.querySelector("li button").click();
  }, `Hi, {{name}}! ${GOOD}`);
  await says("Your text has changed since");
  expect(await box.inputValue()).toBe(`Hi, {{name}}! ${GOOD}`);
  await panel.getByRole("button", { name: "Remove these words" }).click();
  await expect.poll(() => box.inputValue()).toBe(`Hi! ${GOOD}`);
  await panel.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => box.inputValue()).toBe(`Hi, {{name}}! ${GOOD}`);
});

test("an approval comes back after a reload, and covers no other text", async () => {
  const { gate, desk, page, box, send, says, press } = await agentAt(FORM);
  await box.fill(RUDE);
  await send();
  await says("a reviewer's answer will show here");
  await page.goto(page.url());
  await gate.review("approve");
  await says("Approved by anna");
  await press("Use this text");
  await says("You can send it now");
  await box.fill(`${RUDE} Really.`);
  await send();
  await says("Not sent");

  // The first approval has lapsed now, so its text has to reach a reviewer again.
  await box.fill(RUDE);
  await send();
  await expect.poll(gate.checks).toHaveLength(4);
  await says("Not sent");
  expect(desk.sent()).toEqual([]);
  await gate.review({ action: "ask_customer", text: "Which of our shops do you mean?" });
  await says("anna suggests a question");
  await press("Use this text");
  await says("You can send it now");
  await send();
  await expect.poll(desk.replies).toEqual(["Which of our shops do you mean?"]);
});

test("an escalation keeps the reply waiting, and a folded panel opens for it", async () => {
  const { gate, desk, box, send, says, press } = await agentAt(FORM);
  await press("Fold the panel");
  await box.fill(RUDE);
  await send();
  await gate.review({ action: "escalate", team: "billing" });
  await says("passed it to a specialist (Billing)");
  // The second try must be refused before the approval comes, or it would rightly go out.
  const release = gate.holdBack("/v1/panel");
  await send();
  await says("Checking before it is sent…");
  release();
  await says("passed it to a specialist (Billing)");
  await gate.review("approve");
  await says("You can send it now");
  expect([desk.sent(), gate.checks().length]).toEqual([[], 1]);
});

test("with Draftgate down, the reply goes only when the agent confirms", async () => {
  const { gate, desk, box, send, says, press } = await agentAt(FORM, { language: "ru" });
  gate.goDown();
  await box.fill(GOOD);
  await send();
  await says("Не отправлено: Draftgate недоступен");
  expect([desk.sent(), await box.inputValue()]).toEqual([[], GOOD]);
  await press("Отправить без проверки");
  await expect.poll(desk.replies).toEqual([GOOD]);
});

test("a reply too long to check is not sent, even where an outage would allow it", async () => {
  const { desk, box, send, says } = await agentAt(FORM, { when_unreachable: "allow" });
  await box.fill(GOOD.repeat(1500));
  await send();
  await says("Draftgate refused to check this reply");
  expect(desk.sent()).toEqual([]);
});

test("in a single-page app, a late editor is guarded, keeps its formatting, and each ticket has its own state", async () => {
  const { gate, desk, page, box, send, says, press } = await agentAt(APP, { site: { shortcuts: "Enter" } });
  const html = `<p>The shop opens at <b>10 am</b> on Saturdays. It is <i>your own fault</i> that you did not check.</p>`;
  await page.click("#open");
  await says("Write your reply");
  await box.evaluate((element, markup) => element.setHTMLUnsafe(markup), html);
  await box.press("Enter");
  await gate.review("approve");
  await says("You can send it now");

  await page.click("#next");
  await says("Issues to look at");
  await send();
  await says("Not sent");
  expect(desk.sent()).toEqual([]);
  expect(gate.checks().map(({ ticket_id }) => ticket_id.split("/").at(-1))).toEqual(["1", "2"]);

  await press("Remove the sentence");
  await press("Undo the change");
  await expect.poll(async () => (await box.innerHTML()).replaceAll("&nbsp;", " ")).toBe(html);
  await press("Remove the sentence");
  await says("No issues so far");
  await page.dblclick("#send");
  await says("Checked and sent");
  expect(desk.replies()).toEqual(["<p>The shop opens at <b>10 am</b> on Saturdays.</p>"]);

  await box.fill(GOOD);
  await box.press("Enter");
  await expect.poll(desk.replies).toHaveLength(2);
});

test("an editor in a frame is guarded and mended", async () => {
  const { desk, page, send, says, press } = await agentAt(FRAMED);
  const editor = page.frameLocator("#box").locator("body");
  await says("No issues so far");
  await editor.fill(RUDE);
  await editor.press("Control+Enter");
  await says("Not sent");
  await press("Remove the sentence");
  await says("No issues so far");
  await send();
  await expect.poll(desk.replies).toEqual([GOOD]);
});

test("a held reply's suggested text is offered, and the panel can be worked by keyboard", async () => {
  const { desk, box, send, says, panel } = await agentAt(FORM);
  await box.fill(`Hello, {{first_name}}! ${GOOD}`);
  await send();
  await says("Not sent");
  await panel.getByRole("button", { name: "Use this text" }).press("Enter");
  await says("No issues so far");
  await send();
  await expect.poll(desk.replies).toEqual([`Hello! ${GOOD}`]);
});
