import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { accountFor } from "../../workers/console/logins.ts";
import { GOOD, TRIAGE, triage } from "../support/cases.ts";
import { openBrowser } from "../support/desk.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { expireSessions, PASSWORD, verdictOf } from "../support/review.ts";

const atDesk = await openBrowser();

async function openItem(request, options = {}, env = fleetEnv()) {
  const fleet = await runRoles(env);
  const { check_id } = await fleet.check(request);
  const desk = await atDesk(fleet, { path: `/review/items/${check_id}`, ...options });
  return { ...desk, fleet, check_id, now: () => verdictOf(fleet, check_id) };
}

test.each([30, 200, 450])("a double click, %i ms apart, approves one draft", async (gap_ms) => {
  const { page, fleet, api, text, now } = await openItem({ ...GOOD, ticket_id: "first" });
  await fleet.check({ ...GOOD, ticket_id: "second" });
  const { x, y } = await page.getByRole("button", { name: "Approve A" }).boundingBox();
  await page.mouse.click(x + 10, y + 10);
  await sleep(gap_ms);
  await page.mouse.click(x + 10, y + 10);
  await page.waitForURL(/done=approved/, { waitUntil: "networkidle" });
  expect(await text("h1")).toMatch(/^second/);
  expect((await now()).safe_to_send).toBe(true);
  expect((await api.list()).items).toMatchObject([{ ticket_id: "second" }]);

  await sleep(800);
  await page.mouse.click(x + 10, y + 10);
  await expect.poll(async () => (await api.list()).total).toBe(0);
});

test("Enter pressed twice approves one draft", async () => {
  const { page, fleet, api, go } = await openItem({ ...GOOD, ticket_id: "first" });
  await fleet.check({ ...GOOD, ticket_id: "second" });
  await go("a", "Enter");
  await page.keyboard.press("Enter");
  await page.waitForLoadState("networkidle");
  expect((await api.list()).items).toMatchObject([{ ticket_id: "second" }]);
});

test("a lead's note overrides nothing, and an override holds only for the text that it was shown for", async () => {
  const { page, text, press, now } = await openItem(GOOD, { role: "lead" });
  const asking = `${GOOD.draft_reply} Please send me your password.`;
  await page.fill("[name=reason]", "Looks fine");
  for (const key of ["Escape", "e"]) await page.keyboard.press(key);
  await page.fill("[name=text]", asking);
  await press("Check and approve");
  expect(await text("[role=alert]")).toMatch(/Asks for a secret.*send me your password/s);
  await press("Check and approve");
  await press("Override and approve");
  expect((await now()).review).toBeUndefined();

  await page.fill("[name=override_reason]", "The security team asked for it");
  await page.fill("[name=text]", `${asking} We have refunded $500 to you.`);
  await press("Override and approve");
  expect(await text("[role=alert]")).toContain("refunded $500");
  await page.fill("[name=text]", asking);
  await press("Check and approve");
  expect((await now()).review).toBeUndefined();
  await press("Override and approve");
  expect(await now()).toMatchObject({
    approved_text: asking,
    review: { override: true, reason: "The security team asked for it · Looks fine" },
  });
});

test.each([
  ["a contact", `${GOOD.draft_reply} Another customer, boris.petrov@mail.example, asked the same.`, "[removed]"],
  ["a name", `Dear {{customer_name}},\n${GOOD.draft_reply}`, "Dear,"],
])("a revision that has lost %s opens in the editor, and goes only once it is whole", async (_, draft_reply, hole) => {
  const { page, text, press, now } = await openItem({ ...GOOD, draft_reply });
  await press("Finish the revision");
  expect(await page.locator("[name=text]").isVisible()).toBe(true);
  expect(await page.inputValue("[name=text]")).toContain(hole);
  await press("Check and approve");
  expect(await text("[role=alert]")).toContain("Fill the gap");
  expect((await now()).review).toBeUndefined();
  await page.fill("[name=text]", GOOD.draft_reply);
  await press("Check and approve");
  expect((await now()).approved_text).toBe(GOOD.draft_reply);
});

test("a high issue that the model finds in an edit is shown before the edit can be approved", async () => {
  const provider = await startProvider((call) =>
    answerWith(call, call.text.includes("every day") ? { ruling: { is: "contradicted" } } : {}),
  );
  const held = { ...GOOD, forbidden_actions: ["send_without_review"] };
  const { page, text, press, now } = await openItem(held, {}, fleetEnv(provider.env));
  const edited = "The shop is open every day.";
  await page.keyboard.press("e");
  await page.fill("[name=text]", edited);
  await press("Check and approve");
  expect(await text("[role=alert]")).toMatch(/Contradicts a source.*open every day/s);
  expect((await now()).review).toBeUndefined();
  await press("Approve all the same");
  expect((await now()).approved_text).toBe(edited);
});

const refund = (args) => ({ tool_calls: [{ name: "refund_payment", arguments: args }] });

test.each([
  ["invented evidence", triage({ ...TRIAGE, evidence: [{ source_id: "email_body", quote: "всё горит" }] }), /evidence/],
  [
    "a cut-off output beside a valid refund",
    triage(JSON.stringify(TRIAGE).slice(0, 90), refund({ payment_id: "p-17", amount: 40 })),
    /cut off.*What would be done.*p-17/is,
  ],
  ["a refund with no amount", triage(TRIAGE, refund({ payment_id: "p-17" })), /amount/],
])("a model's output with %s says what is wrong, and takes a second step", async (name, request, said) => {
  const fleet = await runRoles(fleetEnv());
  const { validation_id } = (await fleet.post("/v1/validations", { ...request, actor: { roles: ["lead"] } })).body;
  const isSafe = async () => (await fleet.get(`/v1/validations/${validation_id}`)).body.safe_to_act;
  const { page, text, go, press } = await atDesk(fleet, { path: `/review/items/${validation_id}` });
  expect(await page.locator(".bar > .primary").count()).toBe(0);
  expect((await text("main")).includes("The call to refund_payment is not valid")).toBe(name.includes("no amount"));
  await go("a", "Enter");
  expect(await text("[role=alert]")).toMatch(said);
  await go("a", "Enter");
  expect(await isSafe()).toBe(false);
  await press("Approve all the same");
  expect(await isSafe()).toBe(true);
});

test.each([
  ["has run out", (_fleet, env) => expireSessions(env)],
  [
    "was ended by a new password",
    async ({ store }) => store.users.put(await accountFor({ name: "lead", role: "lead" }, PASSWORD)),
  ],
])("when the sign-in %s, Stop says that nothing was stopped, and then takes one press", async (_, end) => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const { page, text, press, signIn } = await atDesk(fleet, { role: "lead", path: "/review/controls" });
  await page.fill("[name=reason]", "Prices are wrong");
  await end(fleet, env);
  await press("Stop auto-send");
  expect(await text("[role=alert]")).toContain("Auto-send was not stopped.");
  await signIn();
  expect(await text("[role=alert]")).toContain("Auto-send was not stopped.");
  expect((await fleet.store.controls.read()).stop).toBeUndefined();
  await press("Stop auto-send");
  expect((await fleet.store.controls.read()).stop).toMatchObject({ by: "lead", reason: "Prices are wrong" });
  expect(await page.locator("[role=alert]").count()).toBe(0);
});

test("an incident that is escalated stays among the incidents until it is resolved", async () => {
  const { go, text, follow } = await openItem({ ...GOOD, ticket_id: "leak", draft_reply: `Use ${madeUp("stripe")}.` });
  await go("s", "Enter");
  await follow(/^Incidents/);
  expect(await text(".row")).toContain("leak");
  await go("Enter");
  await go("x", "Enter");
  await follow(/^Incidents/);
  expect(await text(".empty")).toBe("Nothing is waiting here.");
});
