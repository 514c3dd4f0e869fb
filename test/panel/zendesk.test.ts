import { setTimeout } from "node:timers/promises";
import { strFromU8 } from "fflate";
import { afterAll, expect, test } from "vitest";
import { launchChromium } from "../support/browser.ts";
import { madeUp } from "../support/made-up.ts";
import { answerWith, BLAME, GOOD, picture, QUESTION, RUDE } from "./support/gate.ts";
import { agentInZendesk, entry, ZIP } from "./support/zendesk.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

const setHtml = (box, html) =>
  box.evaluate((element, markup) => {
    element.innerHTML = markup;
    element.dispatchEvent(new Event("input"));
  }, html);

test("the zip holds what its manifest names, and a label for each setting in both languages", () => {
  const { location, parameters } = JSON.parse(strFromU8(ZIP["manifest.json"]));
  expect(Object.keys(location.support)).toEqual(["ticket_sidebar", "new_ticket_sidebar"]);
  for (const { url } of Object.values(location.support)) expect(ZIP).toHaveProperty([url]);
  expect(parameters.find(({ name }) => name === "key")).toMatchObject({ secure: true, scopes: ["header"] });
  for (const language of ["en", "ru"]) {
    const { app } = JSON.parse(strFromU8(ZIP[`translations/${language}.json`]));
    expect(Object.keys(app.parameters)).toEqual(parameters.map(({ name }) => name));
  }
});

test("a bad reply is refused, mended with its formatting kept, saved and logged", async () => {
  const { gate, page, box, send, says, press, saved, isRefused } = await agentInZendesk(browser);
  const html = `<p>The shop opens at <b>10 am</b> on Saturdays. It is <i>your own fault</i> that you did not check.</p>`;
  await setHtml(box, html);
  await says("Issues to look at");
  await send();
  await isRefused("Not sent: the reply needs an edit. Blames the customer.");
  expect([await saved(), await box.innerHTML()]).toEqual([[], html]);

  await press("Remove the sentence");
  await press("Undo the change");
  await expect.poll(() => box.innerHTML()).toBe(html);
  await press("Remove the sentence");
  await says("No issues so far");
  await page.evaluate(() => Object.assign(window, { saveFails: true }));
  await send();
  await says("The check has passed");
  expect(gate.reports()).toEqual([]);

  await page.evaluate(() => Object.assign(window, { saveFails: false }));
  await send();
  await says("Checked and sent");
  expect(await saved()).toEqual(["<p>The shop opens at <b>10 am</b> on Saturdays.</p>"]);
  await expect.poll(gate.log).toEqual([
    ["edit", GOOD],
    ["send", GOOD],
  ]);
  expect(await gate.openItems()).toEqual([]);
});

test("the check gets the conversation in order, the ticket's facts, links' addresses and braces as typed", async () => {
  const { gate, box, send, isRefused } = await agentInZendesk(browser, {
    values: {
      "ticket.conversation": [
        entry("agent", "<p>Ask the <b>lead</b>.</p>", "2026-12-01T11:00:00Z", "internal"),
        entry("end-user", QUESTION, "2026-12-01T10:00:00Z"),
        entry("trigger", "We got your request.", "2026-12-01T10:00:01Z"),
        entry("agent", null, "2026-12-01T12:00:00Z"),
      ],
      "ticket.requester": { name: "Customer", email: "customer@example.com" },
      "ticket.tags": ["vip"],
      "comment.attachments": [{ filename: "hours.pdf" }],
    },
  });
  await setHtml(
    box,
    '<p>See <a href="https://example.com/x">this</a>, {{setting.key}}.</p><ol><li>One</li><li>Two</li></ol>',
  );
  await send();
  await isRefused("Not sent");
  expect(gate.checks()).toMatchObject([
    {
      draft_reply: "See this (https://example.com/x), {{setting.key}}.\n1. One\n2. Two",
      ticket_id: "1042",
      history: [
        { role: "customer", text: QUESTION },
        { role: "note", text: "Ask the lead." },
      ],
      customer_context: { customer_email: "customer@example.com" },
      author: "agent-1",
      tags: ["vip"],
      attachments: [{ name: "hours.pdf" }],
    },
  ]);
});

test("an internal note, and a save with no comment, go through unchecked", async () => {
  const { gate, page, box, send, says, saved } = await agentInZendesk(browser);
  await send();
  await expect.poll(saved).toEqual([""]);
  await page.check("#note");
  await box.fill(RUDE);
  await says("Internal notes are not checked");
  await send();
  await expect.poll(saved).toEqual(["", RUDE]);
  expect([gate.checks(), gate.previews()]).toEqual([[], []]);
});

test("a reviewer's text comes back after a reload, as text, and goes out with no second check", async () => {
  const { gate, page, box, send, says, press, saved, isRefused } = await agentInZendesk(browser);
  await box.fill(RUDE);
  await send();
  await isRefused("Not sent");
  await page.reload();
  await press("Put it back");
  await expect.poll(() => box.innerText()).toBe(RUDE);
  await gate.review({ action: "edit", text: `${GOOD}\n<b>Welcome</b>` });
  await says("Approved by anna");
  await send();
  await isRefused("The approved text differs");
  await press("Use this text");
  await says("You can send it now");
  await send();
  await expect.poll(saved).toEqual([`${GOOD}<br>&lt;b&gt;Welcome&lt;/b&gt;`]);
  expect(gate.checks()).toHaveLength(1);
});

test("an approval does not cover a ticket on which the customer has written again", async () => {
  const { gate, page, box, send, says, saved, isRefused } = await agentInZendesk(browser);
  await box.fill(RUDE);
  await send();
  await gate.review("approve");
  await says("You can send it now");
  const more = entry("end-user", "And on Sunday?", "2026-12-02T10:00:00Z");
  await page.evaluate((added) => window.values["ticket.conversation"].push(added), more);
  await send();
  await isRefused("Not sent");
  expect([await saved(), gate.checks().length]).toEqual([[], 2]);
});

test("a rejection's reason is shown as text, and the reply stays stopped", async () => {
  const { gate, page, box, send, says, saved, isRefused } = await agentInZendesk(browser);
  await box.fill(RUDE);
  await send();
  await gate.review({ action: "reject", reason: "Too <u>sharp</u>." });
  await says("Too <u>sharp</u>.");
  await send();
  await isRefused("anna rejected this reply");
  expect([await saved(), await page.locator("#error u").count()]).toEqual([[], 0]);
});

test("a check that outlasts the deadline refuses the save, and its result serves the next", async () => {
  const { gate, box, send, says, saved, isRefused } = await agentInZendesk(browser);
  // The real check is made, and its verdict is kept back as a slow model would keep it.
  gate.meddle = async ({ method, url, text, headers: { authorization } }, response) => {
    if (!url.startsWith("/v1/checks")) return false;
    const made = method === "POST" ? await gate.fleet.post(url, text, { authorization }) : await setTimeout(1000);
    return answerWith(response, 202, { check_id: made?.body.check_id ?? "", status: "pending" });
  };
  await box.fill(GOOD);
  await send();
  await isRefused("The check is still running");
  gate.meddle = undefined;
  await says("The check has passed");
  expect(await saved()).toEqual([]);
  await send();
  await expect.poll(saved).toEqual([GOOD]);
  expect(gate.checks()).toHaveLength(1);
});

test("with Draftgate silent, the agent must confirm, and the confirmation covers that text alone", async () => {
  const { gate, box, send, press, saved, isRefused } = await agentInZendesk(browser);
  gate.holdBack("/v1/");
  await box.fill(GOOD);
  await send();
  await isRefused("Draftgate cannot be reached");
  gate.goDown();
  await press("Allow it unchecked");
  await box.fill(RUDE);
  await send();
  await isRefused("Draftgate cannot be reached");
  expect(await saved()).toEqual([]);
  await press("Allow it unchecked");
  await send();
  await expect.poll(saved).toEqual([RUDE]);
});

test("set to stop, an outage offers no way out", async () => {
  const { gate, box, send, panel, saved, isRefused } = await agentInZendesk(browser, {
    settings: { when_unreachable: " Stop" },
  });
  gate.goDown();
  await box.fill(GOOD);
  await send();
  await isRefused("Your text is kept");
  expect([await saved(), await panel.getByRole("button").count()]).toEqual([[], 0]);
});

test("set to allow, an outage lets a reply out, but a refusal, a held text or an unreadable comment stays", async () => {
  const { gate, page, box, send, says, saved, isRefused } = await agentInZendesk(browser, {
    settings: { when_unreachable: "allow" },
  });
  await box.fill(RUDE);
  await send();
  await isRefused("needs an edit");
  gate.goDown();
  await send();
  await isRefused("cannot be reached");
  await box.fill(GOOD);
  for (const status of [401, 413, 429]) {
    gate.meddle = ({ url }, response) => url.includes("/checks") && answerWith(response, status, {});
    await send();
    await isRefused(`refused to check this reply (${status})`);
  }
  await page.evaluate(() => Object.assign(window.values, { "comment.text": undefined }));
  await send();
  await isRefused("could not read the ticket");
  await page.evaluate(() => delete window.values["comment.text"]);
  expect(await saved()).toEqual([]);
  gate.goDown();
  await send();
  await says("Sent without a check");
  expect(await saved()).toEqual([GOOD]);
});

test("in shadow mode a bad reply is checked and logged, and nothing is stopped, not even by an outage", async () => {
  const { gate, box, send, says, saved } = await agentInZendesk(browser, { profile: { shadow: true } });
  await box.fill(RUDE);
  await says("Shadow mode");
  await send();
  await expect.poll(gate.log).toEqual([["edit", RUDE]]);
  gate.goDown();
  await box.fill(BLAME);
  await send();
  await expect.poll(saved).toEqual([RUDE, BLAME]);
});

test("a secret is never shown or put back, and with no reviewers the agent is not told to wait", async () => {
  const { box, send, says, panel } = await agentInZendesk(browser, { profile: { review: { enabled: false } } });
  const secret = madeUp("openai");
  await box.fill(`${GOOD} Use the key ${secret} to sign in.`);
  await send();
  await says("No reviewer will see it");
  expect(await panel.innerText()).toContain("████");
  expect(await panel.innerText()).not.toContain(secret);
  expect(await panel.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});

test.for([
  [
    "en",
    "How long do I have to return the boots?",
    "Hello, {{first_name}}! You can return them within 30 days of delivery.",
    "Not sent",
    "within 14 days",
    "Contradicts a source",
  ],
  [
    "ru",
    "Сколько дней есть на возврат товара?",
    "Здравствуйте, {{имя}}! Товар можно вернуть в течение 30 дней после доставки.",
    "Не отправлено",
    "в течение 14 дней",
    "Убрать предложение",
  ],
])(
  "in %s, an issue comes with its evidence and the source's words",
  async ([locale, question, reply, refusal, ...shown]) => {
    const { page, box, send, panel, isRefused } = await agentInZendesk(browser, {
      values: { currentUser: { locale }, "ticket.conversation": [entry("end-user", question)] },
    });
    await box.fill(reply);
    await send();
    await isRefused(refusal);
    for (const words of shown) expect(await panel.innerText()).toContain(words);
    if (locale === "ru") expect(await panel.innerText()).not.toMatch(/[a-z]+ [a-z]+/i);
    await picture(page, `zendesk.${locale}`);
  },
);
