import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { openBrowser, PHONE } from "../support/desk.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "../support/fleet.ts";
import { outboxIsEmpty, RUDE, startReceiver } from "../support/review.ts";

const atDesk = await openBrowser();
const asLead = (fleet, path, options) => atDesk(fleet, { role: "lead", path: `/review/${path}`, ...options });
const auto_send = { scored_by: ["builtin"], audit_share: 1 };

test("Controls gives each profile's real state, and why", async () => {
  const profiles = { trial: { shadow: true }, lapsed: {}, unjudged: { auto_send: { scored_by: ["primary"] } } };
  const fleet = await runRoles(fleetEnv(), { policy: { auto_send, profiles } });
  const { certificate } = JSON.parse(readFileSync("test/fixtures/stored-format-1.json", "utf8"));
  await fleet.store.controls.setCertificate("lapsed", { ...certificate, profile: "lapsed" });
  const { text, press, fits } = await asLead(fleet, "controls", PHONE);
  const stateOf = (name) => text(`li:has(strong:text-is("${name}"))`);
  expect(await stateOf("default")).toMatch(/On Replies go out by themselves/);
  expect(await stateOf("trial")).toMatch(/Off .*shadow/i);
  expect(await stateOf("lapsed")).toMatch(/Off .*have changed since the profile was certified/);
  expect(await stateOf("unjudged")).toMatch(/Off No model is set up/);
  await fits();
  await press("Stop auto-send");
  expect(await stateOf("default")).toMatch(/Off .*stopped/);
});

test("a replayed delivery that fails again is shown as failing", async () => {
  let status = 410;
  const receiver = await startReceiver((_, response) => response.writeHead(status).end());
  const fleet = await runRoles(fleetEnv(receiver.env));
  await fleet.check({ ...GOOD, callback_url: receiver.url });
  await receiver.events(1);
  await outboxIsEmpty(fleet);
  const { page, text, press } = await asLead(fleet, "controls");
  status = 500;
  await press("Replay all");
  await expect
    .poll(() => page.reload().then(() => text(".card:has-text('dead deliveries')")), { timeout: 20_000 })
    .toMatch(/answered 500.*Failing, still tried/s);
});

test("erasing says when nothing is stored", async () => {
  const fleet = await runRoles(fleetEnv());
  await fleet.check({ ...GOOD, ticket_id: "known" });
  const { page, text, press } = await asLead(fleet, "controls");
  for (const [ticket, said] of [
    ["unknown", "Nothing is stored for that ticket"],
    ["known", "Records erased: 1."],
  ]) {
    await page.fill("[name=ticket_id]", ticket);
    await page.check("[name=confirm]");
    await press("Erase");
    expect(await text("[role=status]")).toContain(said);
  }
});

test("a revocation shows the bad replies that caused it", async () => {
  const env = fleetEnv({ DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify({ auto_send }) }) });
  const ticket = (i) => ({ ...GOOD, ticket_id: `t${i}`, customer_message: `${GOOD.customer_message} Shopper ${i}.` });
  const rows = Array.from({ length: 70 }, (_, i) => JSON.stringify({ ...ticket(i), expected_decision: "send" }));
  await runCommand(["certify", "-", "--max-false-allow", "0.05"], { env, input: rows.join("\n") });
  const fleet = await runRoles(env);
  const { page, go, text, follow } = await asLead(fleet, "labels");
  const bad = [];
  while (!(await text("main")).includes("revoked") && bad.length < 10) {
    bad.push((await fleet.check(ticket(100 + bad.length))).ticket_id);
    await page.reload();
    await go("x", "Enter");
  }
  await follow("See the bad replies");
  expect((await page.locator(".row .ticket").allTextContents()).sort()).toEqual(bad);
  await follow(new RegExp(bad[0]));
  expect(await text(".draft")).toBe(GOOD.draft_reply);
});

test("the quality page says what to fix first, and its figures open their checks", async () => {
  const fleet = await runRoles(fleetEnv());
  const [noisy, , , missed] = await Promise.all(
    [RUDE, RUDE, RUDE, GOOD].map((request, i) => fleet.check({ ...request, ticket_id: `t${i}` })),
  );
  const { page, text, follow, api } = await asLead(fleet, "controls");
  await api.send("PUT", `/v1/reviews/${noisy.check_id}/false-alarms/0`);
  await api.act(missed.check_id, "reject");
  await follow("Quality");
  expect(await text(".advice li")).toContain("Bad replies that the gate passed: 1");
  expect(await text("tr:has-text('customer_blame')")).toMatch(/3.*75% of 4.*1.*33\.3% of 3/);
  for (const [figure, tickets] of [
    [/^Bad replies that the gate passed/, ["t3"]],
    [/^False alarms of “Blames/, ["t0"]],
    [/^Checks with “Blames/, ["t0", "t1", "t2"]],
  ]) {
    await follow(figure);
    expect((await page.locator(".row .ticket").allTextContents()).sort()).toEqual(tickets);
    await page.goBack();
  }
});

test("the root address leads to the pages", async () => {
  const { text } = await atDesk(await runRoles(fleetEnv()), { path: "/" });
  expect(await text("h1")).toContain("Operator");
});
