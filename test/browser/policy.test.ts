import { expect, test } from "vitest";
import { CHECKING_ROLES } from "../../shared/domain/topology.ts";
import { codesOf, GOOD } from "../support/cases.ts";
import { openBrowser, PHONE } from "../support/desk.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "../support/fleet.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { RUDE, signedIn } from "../support/review.ts";

const atDesk = await openBrowser();
const asLead = (fleet, path, options) => atDesk(fleet, { role: "lead", path: `/review/${path}`, ...options });
const envWith = (policy, more) =>
  fleetEnv({ DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(policy) }), ...more });

test("a change is previewed, saved under its author, used at once by every process, and rolled back", async () => {
  const env = envWith({ forbidden_phrases: ["calm down", { pattern: "only \\d+ left" }], profiles: { outlet: {} } });
  const [fleet, other] = [await runRoles(env, { roles: ["gateway"] }), await runRoles(env)];
  await fleet.check({ ...GOOD, ticket_id: "past" });
  const { page, text, press, follow, fits, saved } = await asLead(fleet, "policy", PHONE);
  await press("See what would change");
  expect(await text("[role=status]")).toContain("Nothing would change");

  await page.fill("[name=phrases]", "calm down\nshop opens");
  await press("See what would change");
  await fits();
  expect(await text(".preview")).toMatch(
    /\+ shop opens.*Decisions that would change: 1. Newly held: 1.*voids no certificate.*past.*Send → Review/s,
  );
  await page.fill("[name=review_below]", "60");
  await press("Save");
  expect(await text("[role=alert]")).toContain("Nothing was saved");
  expect((await other.check(GOOD)).decision).toBe("send");
  await page.fill("[name=note]", "Marketing asked");
  await press("Save");
  for (const profile of ["default", "outlet"])
    expect(codesOf(await other.check({ ...GOOD, profile }))).toEqual(["forbidden_phrase"]);
  expect(codesOf(await other.check({ ...GOOD, draft_reply: "We have only 3 left." }))).toContain("forbidden_phrase");
  expect((await runCommand(["replay", "--json"], { env })).lines[0].transitions).toEqual({ "send>review": 2 });

  await follow("Changes");
  expect(await text("tr")).toMatch(
    /lead.*Changed: Forbidden phrases, Thresholds.*Marketing asked.*Version 1, in force/,
  );
  expect(await saved("Save the changed settings")).toContain("review_below: 60");
  await follow("Go back to version 0");
  expect(await text(".preview")).toContain("− shop opens");
  await press("Go back to version 0");
  expect(await text("tr")).toMatch(/Went back to version 0.*Version 2, in force/);
  expect((await other.check(GOOD)).decision).toBe("send");
});

test("a mistake in a rule names it and loses nothing, and two leads do not undo each other", async () => {
  const fleet = await runRoles(fleetEnv());
  const [one, two] = [await asLead(fleet, "policy"), await asLead(fleet, "policy?profile=n8n")];
  await two.page.fill("[name=phrases]", "shop opens");
  await two.press("See what would change");
  await one.page.getByText("Add a rule").click();
  for (const [name, value] of Object.entries({ id: "big_discount", "when.words": "off", "when.over": "10" }))
    await one.page.fill(`[name="rule.0.${name}"]`, value);
  await one.press("See what would change");
  expect(await one.text("[role=alert]")).toMatch(/has a limit.*big_discount/);
  await one.page.selectOption('[name="rule.0.when.has"]', "percent");
  await one.press("See what would change");
  await one.press("Save");

  await two.press("Save");
  expect(await two.text("[role=alert]")).toContain("Nothing was saved");
  await two.press("Save");
  const draft_reply = `${GOOD.draft_reply} Take 15% off.`;
  const found = async (profile) =>
    codesOf(await fleet.check({ ...GOOD, draft_reply, profile })).filter((code) => /big_|forbidden/.test(code));
  expect([await found("default"), await found("n8n")]).toEqual([
    ["big_discount"],
    ["forbidden_phrase", "big_discount"],
  ]);
});

test.each([
  [
    "a contact",
    { ...GOOD, draft_reply: `${GOOD.draft_reply} Write to boris.petrov@mail.example.` },
    "pii_leak",
    "+ contacts: boris.petrov@mail.example",
  ],
  ["a phrase", { ...GOOD, draft_reply: `${GOOD.draft_reply} Calm down!` }, "forbidden_phrase", "− calm down"],
  ["a tone", RUDE, "customer_blame", "+ customer_blame: low"],
])("a false alarm about %s leads to the setting that ends it, with its preview", async (_, request, code, change) => {
  const fleet = await runRoles(envWith({ forbidden_phrases: ["calm down"] }));
  const { check_id, issues } = await fleet.check(request);
  const { go, follow, press, text } = await asLead(fleet, `items/${check_id}`);
  await go(String(issues.findIndex((issue) => issue.code === code) + 1));
  await follow("See the setting that would end it");
  expect(await text(".preview")).toContain(change);
  expect(await text(".preview .row")).toContain("The shop opens");
  await press("Save");
  expect(
    (await fleet.check(request)).issues.filter((issue) => issue.code === code && issue.severity !== "low"),
  ).toEqual([]);
});

test("a preview asks the model only when the lead says so", async () => {
  const provider = await startProvider((call) => answerWith(call, { faults: [{ kind: "blame", n: 1, reason: "" }] }));
  const fleet = await runRoles(fleetEnv(provider.env));
  const { check_id } = await fleet.check(GOOD);
  const { text, press } = await asLead(fleet, `policy/remedy?check=${check_id}&issue=0`);
  expect([await text("[role=status]"), provider.calls.length]).toEqual([
    expect.stringContaining("The model was not asked"),
    1,
  ]);
  await press("Ask the model too");
  expect([await text(".preview .row"), provider.calls.length]).toEqual([expect.stringContaining("Edit → Send"), 2]);
});

test("read-only forms change nothing, and only a lead may open them", async () => {
  const fleet = await runRoles(envWith({ forms: "read_only" }));
  const { page, text, follow } = await asLead(fleet, "policy");
  expect([await text(".notice"), await page.isDisabled("[name=phrases]")]).toEqual([
    expect.stringContaining("keeps its policy in a file"),
    true,
  ]);
  const post = async ({ page }, path) =>
    (
      await page.request.post(`${fleet.url}/review/${path}`, {
        multipart: { csrf: await page.inputValue("[name=csrf]"), version: "0" },
      })
    ).status();
  for (const path of ["changes/0", "knowledge", "knowledge/remove"]) expect(await post({ page }, path), path).toBe(403);
  await follow("Knowledge base");
  expect(await page.locator("[type=file]").count()).toBe(0);

  const reviewer = await atDesk(fleet);
  for (const path of ["policy", "knowledge", "try", "try/draft", "changes/0", "certificate", "certificate/draw"])
    expect(await post(reviewer, path), path).toBe(403);
  expect(await fleet.store.policies.changes(10)).toEqual([]);
});

test("a lead goes from shadow mode to a certificate, and is warned of a change that would void it", {
  timeout: 120_000,
}, async () => {
  const fleet = await runRoles(fleetEnv(), { roles: CHECKING_ROLES });
  const { page, press, follow, text } = await asLead(fleet, "policy");
  async function saveWith(...names) {
    for (const name of names) await page.click(`[name=${name}]`);
    await press("See what would change");
    await press("Save");
  }
  const ticket = (i) => ({ ...GOOD, customer_message: `${GOOD.customer_message} Shopper ${i}.` });
  await saveWith("shadow", "require_certificate", "builtin");
  await follow("Certificate");
  await press("Draw the sample");
  expect(await text("[role=alert]")).toContain("only 0 of 0");

  await Promise.all(Array.from({ length: 80 }, (_, i) => fleet.check(ticket(i))));
  await page.selectOption("[name=bound]", "0.1");
  await press("Draw the sample");
  expect([await text("[role=status]"), await page.locator(".chart").count()]).toEqual([
    expect.stringContaining("wait for a label: 76"),
    0,
  ]);
  const { send } = await signedIn(fleet);
  for (let i = 0; i < 76; i++)
    await send("POST", `/v1/labels/${(await send("GET", "/v1/labels/next")).body.item.id}`, { good: i > 0 });
  await page.reload();
  expect([await text("main"), await page.locator(".chart circle").count()]).toEqual([
    expect.stringContaining("1 of 76"),
    1,
  ]);
  await press("Certify");
  expect(await text("[role=status]")).toMatch(/at most 10% of auto-sent.*turn shadow mode off/);

  await follow("Policy");
  await saveWith("shadow");
  expect((await fleet.check(ticket(100))).safe_to_send).toBe(true);
  await page.fill("[name=edit_below]", "90");
  await press("See what would change");
  expect(await text(".preview")).toContain("This voids the certificate of the profile default");
  await press("Save");
  expect(await fleet.check(ticket(101))).toMatchObject({
    safe_to_send: false,
    route: { reason: expect.stringContaining("have changed") },
  });
  await follow("Changes");
  expect(await text("table")).toMatch(/Certified a bound of 10%.*Drew a sample of 76/);
});
