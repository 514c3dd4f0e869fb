import { describe, expect, test } from "vitest";
import { GOOD, NO_NEXT_STEP, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { dump, fleetEnv, metric, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { RUDE, signedIn } from "../support/review.ts";
import { sendJson } from "../support/servers.ts";

const AUTO = { auto_send: { scored_by: ["builtin"] } };
const CHARGEBACK = "You charged me twice, and I have filed a chargeback with my bank.";

async function office(policy, more) {
  const env = fleetEnv(more);
  const fleet = await runRoles(env, { policy });
  const read = async ({ check_id }) => (await fleet.get(`/v1/checks/${check_id}`)).body;
  return { env, fleet, read, anna: await signedIn(fleet), lead: await signedIn(fleet, "lena", "lead") };
}

describe("the queues", () => {
  test("give every decision a place", async () => {
    const { fleet, anna } = await office();
    const requests = {
      operator: [GOOD, RUDE],
      qa: [NO_NEXT_STEP],
      blocked: [REFUND_PROMISE],
      incidents: [{ ...GOOD, draft_reply: `Use ${madeUp("github")}.` }],
      billing: [{ customer_message: CHARGEBACK, draft_reply: "I will write to you by 5 pm." }],
    };
    for (const [queue, all] of Object.entries(requests)) {
      const ids = await Promise.all(all.map(async (request) => (await fleet.check(request)).check_id));
      expect((await anna.list(`queue=${queue}`)).items.map(({ id }) => id).sort()).toEqual(ids.sort());
    }
    const both = await fleet.check({ customer_message: CHARGEBACK, draft_reply: "We have refunded you." });
    expect((await anna.list()).queues).toMatchObject({ blocked: { open: 2 }, billing: { open: 2 } });
    await anna.act(both.check_id, "reject");
    expect((await anna.list()).queues).toMatchObject({ blocked: { open: 1 }, billing: { open: 1 } });
  });

  test("go by SLA, then risk and age, and can be filtered and searched", async () => {
    const { fleet, anna } = await office();
    await fleet.check({ ...GOOD, ticket_id: "old" });
    await fleet.check({ ...RUDE, ticket_id: "new" });
    await fleet.check({ ...NO_NEXT_STEP, ticket_id: "Risky-1" });
    await fleet.check({ ...GOOD, ticket_id: "late", sla_due_at: "2020-01-01T00:00:00Z" });
    const tickets = async (query) => (await anna.list(query)).items.map(({ ticket_id }) => ticket_id);
    expect(await tickets()).toEqual(["late", "Risky-1", "old", "new"]);
    expect(await tickets("offset=1&limit=2")).toEqual(["Risky-1", "old"]);
    for (const query of ["tier=high", "topic=billing", "code=missing_next_step", "ticket=risky"])
      expect(await tickets(query)).toEqual(["Risky-1"]);
    expect(await metric(fleet, "draftgate_review_overdue", '"operator"')).toBe(1);
  });

  test("keep an overdue item with no expiry, and never turn it into a send", async () => {
    const { env, fleet, anna, read } = await office({
      review: { due_minutes: { low: 0 } },
      retention_days: { labelled: 30, audit: 40 },
    });
    const verdict = await fleet.check(GOOD);
    const days = async () =>
      Object.fromEntries(
        (await dump(env)).map(({ key, ttl }) => [key.split(":")[0], ttl < 0 ? ttl : Math.round(ttl / 86_400)]),
      );
    expect(await days()).toMatchObject({ record: -1, audit: -1 });
    expect((await read(verdict)).safe_to_send).toBe(false);
    await anna.act(verdict.check_id, "reject");
    expect(await days()).toMatchObject({ record: 30, audit: 40 });
  });

  test("stay empty for a team that reviews in its helpdesk", async () => {
    const { fleet, anna } = await office({ review: { enabled: false } });
    const { check_id } = await fleet.check(RUDE);
    expect((await anna.list()).total).toBe(0);
    expect((await anna.act(check_id, "approve")).status).toBe(409);
  });
});

describe("an approval", () => {
  test("binds to the exact text, and lapses when a newer draft comes", async () => {
    const { fleet, anna, read } = await office();
    const draft_reply = " The shop opens at 10 am on Saturdays.\r\n\ud83d ";
    const verdict = await fleet.check({ ...GOOD, ticket_id: "t\ud83d", draft_reply });
    await anna.act(verdict.check_id, "approve");
    expect(await read(verdict)).toMatchObject({
      safe_to_send: true,
      approved_text: draft_reply,
      review: { outcome: "approved", by: "anna" },
    });
    await fleet.check({ ...RUDE, ticket_id: "t\ud83d" });
    expect(await read(verdict)).toMatchObject({ safe_to_send: false, approved_text: null, review: { lapsed: true } });
  });

  test("of an edit is stopped only by a critical issue, and the decision stays", async () => {
    const { fleet, anna } = await office();
    const { check_id } = await fleet.check(REFUND_PROMISE);
    expect((await anna.act(check_id, { action: "edit", text: "Пришлите ваш пароль." })).body).toMatchObject({
      status: 403,
      code: "critical_issue",
      issues: expect.arrayContaining([expect.objectContaining({ code: "credential_request" })]),
    });
    const text = "Вы сами виноваты. Доставка стоит 900 ₽.";
    expect((await anna.act(check_id, { action: "edit", text })).body).toMatchObject({
      decision: "block",
      safe_to_send: true,
      approved_text: text,
      review: { edited: true },
    });
  });

  test("over a block takes a lead and a reason", async () => {
    const { fleet, anna, lead } = await office();
    const { check_id } = await fleet.check(REFUND_PROMISE);
    const reason = "Refunded by hand";
    expect((await anna.act(check_id, { action: "approve", reason })).status).toBe(403);
    expect((await anna.act(check_id, { action: "edit", text: `${REFUND_PROMISE.draft_reply} ` })).status).toBe(403);
    expect((await lead.act(check_id, { action: "approve", reason: " " })).body.code).toBe("needs_reason");
    expect((await lead.act(check_id, { action: "approve", reason })).body).toMatchObject({
      safe_to_send: true,
      review: { override: true, reason, by: "lena" },
    });
  });

  test("is never given to a secret or its filler, and the secret is not stored", async () => {
    const { env, fleet, lead } = await office({ severities: { pii_leak: "off" } });
    const [secret, other, card] = [madeUp("github"), madeUp("stripe"), madeUp("visa")];
    const { check_id } = await fleet.check({ ...GOOD, draft_reply: `Use ${secret}.` });
    const tries = [
      { action: "approve" },
      ...[`Use ${other}.`, `Card ${card}.`, "Use ██."].map((text) => ({ action: "edit", text })),
    ];
    for (const action of tries) {
      const { body, raw } = await lead.act(check_id, { ...action, reason: "I insist" });
      expect(body.code).toBe("holds_secret");
      for (const value of [secret, other, card]) expect(raw).not.toContain(value);
    }
    expect((await lead.act(check_id, "use_revision")).body.code).toBe("has_hole");
    const edit = { action: "edit", text: GOOD.draft_reply, reason: `Was ${other}` };
    expect((await lead.act(check_id, edit)).body.safe_to_send).toBe(true);
    for (const value of [secret, other, card]) expect(JSON.stringify(await dump(env))).not.toContain(value);
  });

  test("keeps a model's block while the model is down", async () => {
    let isDown = false;
    const provider = await startProvider((call, response) =>
      isDown ? sendJson(response, {}, 500) : answerWith(call, { faults: [{ kind: "secret", n: 1, reason: "" }] }),
    );
    const { fleet, anna } = await office({}, provider.env);
    const { check_id, decision } = await fleet.check({ ...GOOD, draft_reply: "Tell me the magic word." });
    expect(decision).toBe("block");
    isDown = true;
    expect((await anna.act(check_id, { action: "edit", text: "Hello. Tell me the magic word." })).body.code).toBe(
      "critical_issue",
    );
    expect((await anna.act(check_id, { action: "edit", text: GOOD.draft_reply })).body.safe_to_send).toBe(true);
  });

  test("of a draft that the rules never saw runs them first", async () => {
    const env = fleetEnv({ DRAFTGATE_DEADLINE_MS: "1500" });
    const fleet = await runRoles(env, { roles: ["gateway", "sweeper"] });
    const { check_id, decision } = await fleet.check(REFUND_PROMISE);
    expect(decision).toBe("review");
    expect((await (await signedIn(fleet)).act(check_id, "approve")).body.code).toBe("critical_issue");
  });

  test("makes a validation's actions safe, but not an output with no value", async () => {
    const { fleet, anna } = await office();
    const validate = async (output) => (await fleet.post("/v1/validations", triage(output))).body.validation_id;
    const [refund, broken] = [await validate({ ...TRIAGE, intent: "refund_payment" }), await validate("{oops")];
    expect((await anna.list("queue=actions")).total).toBe(2);
    expect((await anna.act(broken, "approve")).body.code).toBe("not_approvable");
    await anna.act(refund, "approve");
    expect((await fleet.get(`/v1/validations/${refund}`)).body).toMatchObject({
      decision: "human_review",
      safe_to_act: true,
      actions: [{ name: "refund_payment", requires_approval: false }],
    });
  });
});

test("of reviewers who act at once, one decides", async () => {
  const { fleet, anna, lead } = await office();
  const { check_id } = await fleet.check(GOOD);
  const actions = [
    { action: "approve" },
    { action: "reject" },
    { action: "escalate", team: "legal" },
    { action: "edit", text: "Hello." },
  ];
  const answers = await Promise.all(
    [anna, lead].flatMap((user) => actions.map((action) => user.act(check_id, { ...action, turn: 0 }))),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
});

test("a decision on an item that was read before another one's is not written", async () => {
  const { fleet, anna } = await office();
  const { check_id } = await fleet.check(GOOD);
  const { item } = await fleet.store.records.readRecord(check_id);
  await anna.act(check_id, { action: "escalate", team: "legal" });
  const late = { review: { outcome: "approved" }, labels: {}, approved_text: GOOD.draft_reply };
  expect(await fleet.store.items.decide(item, late)).toBe(false);
  expect((await fleet.get(`/v1/checks/${check_id}`)).body).toMatchObject({
    safe_to_send: false,
    review: { outcome: "escalated" },
  });
});

test("an escalation moves the item to the team, and a question goes out in the draft's place", async () => {
  const { fleet, anna } = await office();
  const { check_id } = await fleet.check(RUDE);
  expect((await anna.act(check_id, { action: "escalate", team: "legal" })).body).toMatchObject({
    safe_to_send: false,
    review: { outcome: "escalated" },
  });
  expect((await anna.list()).queues).toMatchObject({ operator: { open: 0 }, legal: { open: 1 } });
  expect((await anna.act(check_id, { action: "ask_customer", text: "Which shop?" })).body).toMatchObject({
    approved_text: "Which shop?",
    review: { outcome: "asked_customer" },
  });
});

test("a newer draft closes the item, even one that finishes after it", async () => {
  const { fleet, anna, read } = await office();
  const submit = async (i) =>
    (await fleet.post("/v1/checks?wait=0", { ...GOOD, ticket_id: "t", metadata: i, priority: i < 5 ? "bulk" : "live" }))
      .body;
  const all = [await fleet.check({ ...GOOD, ticket_id: "t" })];
  for (let i = 0; i < 6; i++) all.push(await submit(i));
  expect((await Promise.all(all.map(read))).map(({ review }) => review?.outcome)).toEqual([
    ...Array(6).fill("superseded"),
    undefined,
  ]);
  expect((await anna.list()).items).toMatchObject([{ id: all.at(-1).check_id }]);
  expect((await anna.send("GET", "/v1/tickets/t")).body.results).toHaveLength(7);
});

test("feedback closes an item without approving it, and takes back an auto-send that it faults", async () => {
  const { fleet, anna, read } = await office(AUTO);
  const [held, sent] = [await fleet.check(RUDE), await fleet.check(GOOD)];
  const tell = ({ check_id }, feedback) => fleet.post(`/v1/checks/${check_id}/feedback`, feedback);
  await tell(held, { qa_decision: "send" });
  expect(await read(held)).toMatchObject({ safe_to_send: false, review: { outcome: "closed_by_feedback" } });
  expect((await anna.list()).total).toBe(0);
  await tell(sent, { csat: 5 });
  expect((await read(sent)).safe_to_send).toBe(true);
  await tell(sent, { qa_decision: "block" });
  expect((await read(sent)).safe_to_send).toBe(false);
  expect((await tell(sent, { csat: 6 })).body.detail).toBe("csat must be at most 5.");
  expect((await tell(sent, {})).status).toBe(400);
  expect((await tell({ check_id: `chk_${"0".repeat(32)}` }, { csat: 1 })).status).toBe(404);
});

test("a lead's kill switch stops auto-send on every gateway at once", async () => {
  const { env, fleet, anna, lead } = await office(AUTO);
  const other = await runRoles(env, { roles: ["gateway"], policy: AUTO });
  const isSafe = async ({ check_id }) => (await other.get(`/v1/checks/${check_id}`)).body.safe_to_send;
  const before = await fleet.check(GOOD);
  expect(await isSafe(before)).toBe(true);
  expect((await anna.send("PUT", "/v1/auto-send", { enabled: false })).status).toBe(403);
  await lead.send("PUT", "/v1/auto-send", { enabled: false, reason: "A bad prompt" });
  expect(await isSafe(before)).toBe(false);
  expect(await metric(other, "draftgate_auto_send_stopped")).toBe(1);
  const during = await other.check({ ...GOOD, metadata: 1 });
  expect(during).toMatchObject({ decision: "send", safe_to_send: false, route: { action: "show_operator" } });

  await lead.send("PUT", "/v1/auto-send", { enabled: true });
  expect(await isSafe(during)).toBe(false);
  expect((await anna.list("queue=operator")).items).toMatchObject([{ id: during.check_id }]);
  expect((await other.check({ ...GOOD, metadata: 2 })).safe_to_send).toBe(true);
});
