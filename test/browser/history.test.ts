import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { openBrowser, PHONE } from "../support/desk.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { withDatabases } from "../support/history.ts";
import { RUDE } from "../support/review.ts";

const atDesk = await openBrowser();
const { fleetOn } = withDatabases();
const HOSTILE = `"><img src=/x onerror=alert(1)>&q=1`;

test("a lead searches the history, reads a ticket's drafts in order, opens one and saves the list", async () => {
  const fleet = await fleetOn("embedded");
  for (const request of [RUDE, GOOD]) await fleet.check({ ...request, ticket_id: HOSTILE, author: HOSTILE });
  await fleet.check({ ticket_id: "ru", customer_message: "Где посылка?", draft_reply: "Уточняю." });
  await fleet.settled();
  const { page, go, text, follow, fits, saved } = await atDesk(fleet, {
    role: "lead",
    path: "/review/history",
    ...PHONE,
  });
  await fits();
  await page.fill("[name=q]", "ПОСЫЛКИ");
  await go("Enter");
  expect(await page.locator(".row .ticket").allTextContents()).toEqual(["ru"]);
  await page.fill("[name=q]", "fault");
  await go("Enter");
  await follow("All checks of this ticket");
  expect(await page.locator(".reply").allTextContents()).toEqual([RUDE.draft_reply, GOOD.draft_reply]);

  expect((await saved("Save as CSV")).trim().split("\r\n")).toHaveLength(3);
  await follow(/own fault/);
  expect(await text(".issue")).toContain("Blames the customer");
});

test("the Team page ranks those with enough checks, marks the others, and leads from each figure to its checks", async () => {
  const fleet = await fleetOn("embedded");
  const drafts = (author, count, rude) =>
    Array.from({ length: count }, (_, i) =>
      fleet.check({ ...(i < rude ? RUDE : GOOD), author, ticket_id: author + i, tags: ["hours"] }),
    );
  await Promise.all([...drafts("anna", 40, 2), ...drafts("boris", 30, 9), ...drafts(HOSTILE, 2, 2)]);
  await fleet.settled();
  const { page, text, follow, press, fits } = await atDesk(fleet, { role: "lead", path: "/review/team" });
  expect(await page.locator(".card:has(.trend) tbody th").allTextContents()).toEqual([
    "boris",
    "anna",
    `${HOSTILE}Small sample, not ranked`,
  ]);
  expect(await text("tr:has-text('boris')")).toMatch(/30%.*n=30/);
  for (const [link, count] of [
    [page.getByRole("link", { name: /^30%/ }).first(), 9],
    [page.locator("tr:has-text('anna') .trend a").first(), 40],
    [page.locator("tr:has-text('Small sample') a").first(), 2],
  ]) {
    await Promise.all([page.waitForEvent("load"), link.click()]);
    expect(await page.locator(".row").count()).toBe(count);
    await page.goBack();
  }
  await follow("By issue");
  expect(await text("tbody tr")).toMatch(/^Blames the customer.*13/);
  await press("Русский");
  await page.setViewportSize(PHONE.viewport);
  await follow("По меткам");
  expect(await text("tbody tr")).toMatch(/^hours72/);
  await fits();
});

test("with no history the pages say what they need, and a reviewer may not open them", async () => {
  const fleet = await runRoles(fleetEnv());
  const { text, follow } = await atDesk(fleet, { role: "lead", path: "/review/team" });
  expect(await text("[role=alert]")).toContain("DATABASE_URL");
  await follow("History");
  expect(await text("[role=alert]")).toContain("DATABASE_URL");
  expect(await (await atDesk(fleet, { path: "/review/history.csv" })).text("[role=alert]")).toContain("Only a lead");
});
