import { describe, expect, test } from "vitest";
import { loadConfig } from "../../shared/policy/config.ts";
import { aggregator } from "../../workers/aggregator/aggregator.ts";
import { createGate, defineRule } from "../../workers/index.ts";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { madeUp } from "../support/made-up.ts";

const raising = (severity, criterion = "tone", count = 1) =>
  defineRule({
    code: `own_${severity}_${criterion}`,
    severity,
    criterion,
    why: "",
    message: "m",
    fix: "f",
    find: () => Array(count).fill({}),
  });
const check = (request, options = {}) => createGate({ env: {}, ...options }).check(request);
const LEGAL = { ...GOOD, customer_message: "When do you open on Saturday? My lawyer will be in touch." };
const AUTO_SEND = { auto_send: { scored_by: ["builtin"] } };

describe("the first line of the table that applies", () => {
  test.each([
    ["no issue", GOOD, [], "send", 100, "show_operator"],
    ["a low issue", GOOD, [raising("low")], "send", 99, "show_operator"],
    ["a score of 85", GOOD, [raising("low", "accuracy", 5)], "send", 85, "show_operator"],
    ["a score under 85", GOOD, [raising("low", "accuracy", 6)], "edit", 82, "suggest_edit"],
    ["a medium issue", GOOD, [raising("medium")], "edit", 97, "suggest_edit"],
    ["a score of 70", GOOD, [raising("low", "accuracy", 10)], "edit", 70, "suggest_edit"],
    ["a score under 70", GOOD, [raising("low", "accuracy", 10), raising("low")], "review", 69, "human_review"],
    ["a high issue", GOOD, [raising("high")], "review", 94, "human_review"],
    ["a specialist's ticket, over a high issue", LEGAL, [raising("high")], "escalate", 94, "escalate"],
    ["a critical issue, whatever the score", LEGAL, [raising("critical")], "block", 90, "block"],
  ])("%s", async (_, request, rules, decision, score, action) => {
    expect(await check(request, { rules })).toMatchObject({
      decision,
      score,
      route: { action },
      safe_to_send: false,
      approved_text: null,
    });
  });
});

describe("with no issue found", () => {
  const clean = {
    ok: true,
    value: { issues: [], doubts: [], cleared: [], cautions: [], failed_required: [], risk: {} },
  };
  const decide = (changes) =>
    aggregator(
      { check: { request: GOOD }, context: clean, rules: clean, scorer: clean, grounding: clean, ...changes },
      { config: loadConfig({ env: {} }) },
    ).decision;

  test.each(["context", "rules", "scorer", "grounding"])("a failed %s stage turns send into review", (stage) => {
    expect([decide({}), decide({ [stage]: { ok: false, reason: "timeout" } })]).toEqual(["send", "review"]);
  });

  test("a check that is overdue goes to review", () => {
    expect(decide({ check: { request: GOOD, is_overdue: true } })).toBe("review");
  });
});

test("a blocked draft still tells the specialist, and a leak opens an incident", async () => {
  expect((await check({ ...LEGAL, draft_reply: REFUND_PROMISE.draft_reply })).route).toMatchObject({
    action: "block",
    team: "legal",
    opens: "task",
  });
  expect((await check({ ...GOOD, draft_reply: madeUp("google") })).route).toMatchObject({
    team: null,
    opens: "incident",
  });
});

test("a ticket that the specialist already has is not escalated again", async () => {
  expect((await check({ ...LEGAL, author: { team: "Legal" } })).decision).toBe("send");
  expect((await check({ ...LEGAL, author: { team: "billing" } })).decision).toBe("escalate");
});

test("a draft in a language with no word lists is never sent on the built-in scorer's word", async () => {
  for (const draft_reply of [
    "Vielen Dank, wir melden uns bei Ihnen und das ist nicht schwer.",
    "Дякую, ми вже перевіряємо ваше замовлення.",
    "感谢您的来信，我们会尽快处理。",
  ]) {
    expect((await check({ customer_message: draft_reply, draft_reply }, { policy: AUTO_SEND })).decision).toBe(
      "review",
    );
  }
});

describe("auto-send", () => {
  test("a profile can opt in to the built-in scorer, and the text is kept to the byte", async () => {
    const draft_reply = ` ${GOOD.draft_reply}\u00a0\r\n`;
    expect(await check({ ...GOOD, draft_reply }, { policy: AUTO_SEND })).toMatchObject({
      safe_to_send: true,
      approved_text: draft_reply,
      route: { action: "auto_send" },
    });
  });

  test.each([
    ["the built-in scorer", GOOD, {}, /built-in scorer/],
    [
      "a higher tier",
      { ...GOOD, customer_message: "How much of my money would I get back?" },
      AUTO_SEND,
      /tier is medium/,
    ],
    ["send_without_review", { ...GOOD, forbidden_actions: ["send_without_review"] }, AUTO_SEND, /forbidden/],
    ["a profile that turns it off", GOOD, { auto_send: { scored_by: ["builtin"], enabled: false } }, /is off/],
    [
      "a secret that the profile lets pass",
      { ...GOOD, draft_reply: `Thank you! ${madeUp("aws")}` },
      { ...AUTO_SEND, severities: { secret_leak: "low", unsupported_claim: "off" } },
      /secret/,
    ],
  ])("%s shows a send to the operator, and says why", async (_, request, policy, reason) => {
    expect(await check(request, { policy })).toMatchObject({
      decision: "send",
      safe_to_send: false,
      route: { action: "show_operator", reason: expect.stringMatching(reason) },
    });
  });
});

test("a request can tighten the policy and cannot loosen it", async () => {
  const stuck = { customer_message: "My payment failed.", draft_reply: "Sorry about that." };
  const flag = "must_include_next_step_for_payment_issues";
  const severity = async (configured, requested) =>
    (await check({ ...stuck, policy: { [flag]: requested } }, { policy: { flags: { [flag]: configured } } })).issues[0]
      .severity;
  expect([await severity(false, false), await severity(false, true), await severity(true, false)]).toEqual([
    "medium",
    "high",
    "high",
  ]);
});

test("messages follow the draft's language unless the policy fixes one", async () => {
  expect((await check(REFUND_PROMISE)).issues[0].fix).toMatch(/^Сначала/);
  expect((await check(REFUND_PROMISE, { policy: { language: "en" } })).issues[0].fix).toMatch(/^Check/);
});
