import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { openBrowser } from "../support/desk.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { expireSessions, RUDE, signedIn, verdictOf } from "../support/review.ts";

const atDesk = await openBrowser();
const EDIT = `${GOOD.draft_reply} See you there!`;
const NOTE = "Second time this week";

/** An item whose reviewer has typed a note and an edit. */
async function whileTyping(edit = EDIT) {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const { check_id } = await fleet.check({ ...RUDE, ticket_id: "typed" });
  const path = `/review/items/${check_id}`;
  const desk = await atDesk(fleet, { path });
  const { page } = desk;
  await page.keyboard.press("e");
  await page.fill("[name=text]", edit);
  await page.fill("[name=reason]", NOTE);
  const typed = () => Promise.all(["text", "reason"].map((name) => page.inputValue(`[name=${name}]`)));
  return { ...desk, env, fleet, check_id, path, typed, now: () => verdictOf(fleet, check_id) };
}

test.each([
  ["marking a false alarm", ({ press }) => press("False alarm")],
  ["switching language", ({ press }) => press("Русский")],
  ["a reload", ({ page }) => page.reload()],
  [
    "a sign-in that has run out",
    async ({ env, press, signIn, text }) => {
      await expireSessions(env);
      await press("Check and approve");
      await signIn();
      expect(await text("[role=alert]")).toContain("was not done");
    },
  ],
])("an edit and a note outlast %s", async (_, interrupt) => {
  const desk = await whileTyping();
  await interrupt(desk);
  expect(await desk.typed()).toEqual([EDIT, NOTE]);
  await desk.go("Control+Enter");
  expect(await desk.now()).toMatchObject({ approved_text: EDIT, review: { reason: NOTE } });
  expect(await desk.page.evaluate(() => localStorage.length)).toBe(0);
});

test("a refused edit is there again after leaving the page, until it is discarded", async () => {
  const refused = "Please send me your password.";
  const { press, follow, typed } = await whileTyping(refused);
  await press("Check and approve");
  await follow(/^Queue/);
  await follow(/typed/);
  expect(await typed()).toEqual([refused, NOTE]);
  await follow("Discard it");
  expect(await typed()).toEqual([RUDE.draft_reply, ""]);
});

test("an escalation hands the edit on to the next reviewer, unsent", async () => {
  const { go, fleet, path, now } = await whileTyping();
  await go("Escape", "s", "Enter");
  expect(await now()).toMatchObject({ safe_to_send: false, review: { outcome: "escalated" } });
  const { page, text } = await atDesk(fleet, { role: "lead", path });
  expect(await text("main")).toContain("What reviewer had typed");
  expect(await page.inputValue("[name=text]")).toBe(EDIT);
});

test("the note is kept when another reviewer decides first", async () => {
  const { fleet, check_id, press, typed, page } = await whileTyping();
  await (await signedIn(fleet, "boris")).act(check_id, "reject");
  await press("Reject");
  expect(await typed()).toEqual([EDIT, NOTE]);
  expect(await page.locator("[name=reason]").isVisible()).toBe(true);
});

test("Approve does not drop a typed question", async () => {
  const { page, go, text, now } = await whileTyping(RUDE.draft_reply);
  for (const key of ["Escape", "q"]) await page.keyboard.press(key);
  await page.fill("[name=question]", "Which shop do you mean?");
  await go("Escape", "a", "Enter");
  expect(await text("[role=alert]")).toContain("You have typed a question");
  await go("Control+Enter");
  expect((await now()).approved_text).toBe("Which shop do you mean?");
});

test("after the browser's Stop on a slow connection, the buttons work and the edit is there", async () => {
  const { page, path, now } = await whileTyping();
  await page.route(`**${path}*`, () => {}, { times: 1 });
  const devTools = await page.context().newCDPSession(page);
  const button = page.getByRole("button", { name: "Check and approve" });
  await Promise.all([page.waitForRequest(`**${path}*`), button.click({ noWaitAfter: true })]);
  await devTools.send("Page.stopLoading");
  expect((await now()).review).toBeUndefined();
  await button.click({ delay: 900 });
  await expect.poll(async () => (await now()).approved_text).toBe(EDIT);
});

test("signing out leaves nothing typed in the browser", async () => {
  const { page, press } = await whileTyping();
  expect(await page.evaluate(() => localStorage.length)).toBe(1);
  await press("Sign out");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});
