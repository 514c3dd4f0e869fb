import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { fleetEnv, folderWith, metric, runCommand, runProcess, runRoles } from "../support/fleet.ts";
import { RUDE, signedIn, startReceiver } from "../support/review.ts";

const ticket = (i, request = GOOD) => ({
  ...request,
  ticket_id: `t${i}`,
  customer_message: `${request.customer_message} Thanks, shopper ${i}.`,
});
const many = (count, run) => Promise.all(Array.from({ length: count }, (_, i) => run(i)));

/** Labels all that waits, and gives what was shown. */
async function labelAll(user, isGood) {
  const shown = [];
  for (;;) {
    const { item } = (await user.send("GET", "/v1/labels/next")).body;
    if (!item) return shown;
    shown.push(item);
    expect((await user.send("POST", `/v1/labels/${item.id}`, { good: isGood(item) })).status).toBe(200);
  }
}

test("a profile goes from shadow mode through labelling and a certificate to auto-send, and drift revokes it", async () => {
  const receiver = await startReceiver();
  const env = fleetEnv({ ...receiver.env, DRAFTGATE_CONFIG: folderWith({ "policy.yaml": "{}" }) });
  const policy = (shadow) => ({
    shadow,
    auto_send: { scored_by: ["builtin"], require_certificate: true, audit_share: 1 },
    delivery: {
      destinations: [
        { name: "alerts", kind: "webhook", url: receiver.url, decisions: ["block"] },
        { name: "leads", kind: "webhook", url: receiver.url, events: ["revoked"] },
      ],
    },
  });
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": JSON.stringify(policy(true)) });
  const certify = async (...args) => runCommand(["certify", "--json", ...args], { env: { ...env, DRAFTGATE_CONFIG } });

  const shadow = await runProcess({ ...env, DRAFTGATE_CONFIG }, "up");
  const inShadow = await many(70, (i) => shadow.check(ticket(i, i < 64 ? GOOD : REFUND_PROMISE)));
  expect(new Set(inShadow.map(({ decision, safe_to_send }) => `${decision} ${safe_to_send}`))).toEqual(
    new Set(["send false", "block false"]),
  );
  await shadow.kill("SIGTERM");

  const fleet = await runRoles(env, { policy: policy(false) });
  const lead = await signedIn(fleet, "lead", "lead");
  expect((await lead.list()).items).toEqual([]);
  expect(receiver.requests).toEqual([]);
  expect(await fleet.check(ticket(100))).toMatchObject({
    decision: "send",
    safe_to_send: false,
    route: { reason: expect.stringContaining("needs a certificate") },
  });

  expect((await certify("--max-false-allow", "0.05")).lines[0].needed).toMatch(/takes 153 drafts.*only 65 of/);
  expect(await certify("--max-false-allow", "0.05", "--sample", "60")).toMatchObject({
    status: 1,
    lines: [{ needed: expect.stringContaining("66 drafts wait") }],
  });
  expect((await certify("--max-false-allow", "0.1")).stderr).toContain("its terms cannot change");
  expect((await certify()).lines[0].needed).toContain("60 of the sample's 60");
  const shown = await labelAll(lead, ({ request }) => request.draft_reply === GOOD.draft_reply);
  expect(shown).toHaveLength(66);
  expect(JSON.stringify(shown)).not.toMatch(/decision|score|issues|ticket_id/);
  expect((await lead.send("POST", `/v1/labels/${shown[0].id}`, { good: false })).status).toBe(409);

  const issued = await certify();
  expect(issued.status).toBe(0);
  expect(issued.lines[0].statement).toMatch(
    /^With 95% confidence at most 5% of auto-sent replies are bad, at a verdict's confidence ≥ 0\.\d+, which sends 91\.5% of traffic\.$/,
  );
  const sent = await many(8, (i) => fleet.check(ticket(200 + i)));
  expect(sent.map(({ safe_to_send }) => safe_to_send)).toEqual(Array(8).fill(true));
  expect(await labelAll(lead, () => true)).toHaveLength(8);
  expect(await metric(fleet, "draftgate_auto_send_revoked")).toBe(0);

  const changed = await runRoles(env, { roles: ["gateway"], policy: { ...policy(false), goodwill_limit: 5 } });
  expect((await (await signedIn(changed, "lead", "lead")).send("GET", "/v1/quality")).body.certificates).toMatchObject([
    { status: "changed" },
  ]);

  // The shop changes its hours and the knowledge base does not, so replies that pass the gate are wrong.
  await many(4, (i) => fleet.check(ticket(300 + i)));
  await labelAll(lead, () => false);
  const unsent = await fleet.check(ticket(304));
  expect(unsent.safe_to_send).toBe(true);
  await labelAll(lead, () => false);

  expect(await receiver.events(1)).toMatchObject([{ type: "auto_send.revoked", profile: "default" }]);
  expect(await metric(fleet, "draftgate_auto_send_revoked")).toBe(1);
  const held = {
    decision: "send",
    safe_to_send: false,
    approved_text: null,
    route: { action: "show_operator", reason: expect.stringContaining("revoked") },
  };
  expect(await fleet.check(ticket(400))).toMatchObject(held);
  expect((await fleet.get(`/v1/checks/${sent[0].check_id}`)).body).toMatchObject(held);
  expect((await lead.send("GET", "/v1/quality")).body).toMatchObject({
    certificates: [{ status: "revoked", revocation: { audited: 13, bad: 5 } }],
    weeks: expect.arrayContaining([expect.objectContaining({ audited_bad_rate: expect.objectContaining({ n: 13 }) })]),
  });
});

test("a certificate from a file lapses when the policy changes or its time is up", async () => {
  const policy = { auto_send: { scored_by: ["builtin"], require_certificate: true } };
  const env = fleetEnv({ DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(policy) }) });
  const certify = (rows, ...args) =>
    runCommand(["certify", "-", "--max-false-allow", "0.05", ...args], {
      env,
      input: rows.map((row) => JSON.stringify(row)).join("\n"),
    });
  const rows = Array.from({ length: 60 }, (_, i) => ({ ...ticket(i), expected_decision: "send" }));

  expect(await certify(Array(60).fill(rows[0]))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Only 1 of"),
  });
  expect(await certify([...rows, { ...rows[0], expected_decision: "edit" }])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 of 60"),
  });
  expect(await certify([{ ...rows[0], labelled_in: "review_queue" }])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("fresh random sample"),
  });
  expect(await certify(rows)).toMatchObject({ status: 0, stdout: expect.stringContaining("at most 5%") });

  const fleet = await runRoles(env);
  expect((await fleet.check(ticket(1))).safe_to_send).toBe(true);
  const { certificate } = (await fleet.store.controls.read()).certificates.get("default");
  for (const [change, reason] of [
    [{ expires_at: new Date(Date.now() - 1).toISOString() }, "has expired"],
    [{ min_score: 101 }, "covers scores of 101"],
  ]) {
    await fleet.store.controls.setCertificate("default", { ...certificate, ...change });
    expect((await fleet.check(ticket(reason))).route.reason).toContain(reason);
  }

  const other = await runRoles(fleetEnv({ DRAFTGATE_CONFIG: env.DRAFTGATE_CONFIG }), { policy: { goodwill_limit: 5 } });
  await other.store.controls.setCertificate("default", certificate);
  expect(await other.check(ticket(1))).toMatchObject({
    safe_to_send: false,
    route: { reason: expect.stringContaining("have changed") },
  });
});

test("a lapsed certificate holds auto-send even where none is required, until it is withdrawn", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { auto_send: { scored_by: ["builtin"] } } });
  const { certificate } = JSON.parse(readFileSync("test/fixtures/stored-format-1.json", "utf8"));
  await fleet.store.controls.setCertificate("default", certificate);
  expect(await fleet.check(ticket(1))).toMatchObject({ decision: "send", safe_to_send: false });
  await fleet.store.controls.setCertificate("default", undefined);
  expect((await fleet.check(ticket(2))).safe_to_send).toBe(true);
});

test("the quality figures count each check and its latest label once, for leads and for Prometheus", async () => {
  const fleet = await runRoles(fleetEnv(), { policy: { auto_send: { scored_by: ["builtin"], audit_share: 0 } } });
  const [good, missed, rude, blocked] = await Promise.all(
    [GOOD, GOOD, RUDE, REFUND_PROMISE].map((request, i) => fleet.check(ticket(i, request))),
  );
  const feedback = ({ check_id }, body) => fleet.post(`/v1/checks/${check_id}/feedback`, body);
  await feedback(good, { qa_decision: "block" });
  await feedback(good, { qa_decision: "send", qa_score: 90, csat: 5, reopened: false });
  await feedback(missed, { qa_decision: "review", csat: 2, reopened: true });
  await feedback(blocked, { qa_decision: "block" });
  const lead = await signedIn(fleet, "lead", "lead");
  await lead.send("PUT", `/v1/reviews/${rude.check_id}/false-alarms/0`);

  const { weeks, sources } = (await lead.send("GET", "/v1/quality")).body;
  expect(weeks[0]).toMatchObject({
    cases: 4,
    agreement: { value: 0.666667, n: 3 },
    false_allow_rate: { value: 0.5, n: 2 },
    false_block_rate: { value: 0, n: 1 },
    auto_send_rate: { value: 0.5, n: 4 },
    auto_reopen_rate: { value: 0.5, n: 2 },
    auto_csat: { value: 3.5, n: 2 },
    score_over_qa: { value: 10, n: 1 },
    false_alarms: { customer_blame: 1 },
  });
  expect(sources).toMatchObject({ false_allow_rate: "review_queue", audited_bad_rate: "random_audit" });
  expect(await metric(fleet, "draftgate_quality", 'figure="false_allow_rate"')).toBe(0.5);
  expect(await metric(fleet, "draftgate_quality_cases", 'figure="false_allow_rate"')).toBe(2);
});
