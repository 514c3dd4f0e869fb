import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findInData } from "../../../shared/reading/sensitive/find.ts";
import { maskerOf } from "../../../shared/reading/sensitive/mask.ts";
import { createGate, defineRule } from "../../../workers/index.ts";
import { codesOf, GOOD, readCases } from "../../support/cases.ts";
import { madeUp, SECRET_KINDS } from "../../support/made-up.ts";
import { ruleReference } from "../../support/rule-reference.ts";

const gate = createGate({ env: {} });
const check = (draft_reply, policy) =>
  createGate({ env: {}, policy }).check({ customer_message: "Hello", draft_reply });

describe("the policy", () => {
  test("sets severities, and turns a rule off", async () => {
    expect((await check("Stop wasting my time.", { severities: { rude_tone: "critical" } })).decision).toBe("block");
    expect(codesOf(await check("Stop wasting my time.", { severities: { rude_tone: "off" } }))).not.toContain(
      "rude_tone",
    );
  });

  test("allows the company's contacts, links and test values", async () => {
    const card = madeUp("visa");
    const draft = `Call Anna: +7 900 555-01-63, anna@ours.example, https://help.ours.example/a. Test card: ${card}`;
    const allow = {
      contacts: ["8 900 555 01 63", "@ours.example"],
      links: ["https://help.ours.example"],
      values: [card],
    };
    expect(codesOf(await check(draft)).filter((code) => code === "pii_leak")).toHaveLength(3);
    expect(codesOf(await check(draft, { allow }))).not.toContain("pii_leak");
    expect((await check("Thanks! https://help.ours.example/a", { allow })).issues).toEqual([]);
    expect(codesOf(await check("Thanks! https://help.ours.example.evil.example/a", { allow }))).toEqual([
      "unsupported_claim",
    ]);
  });

  test("adds phrases and linear-time patterns", async () => {
    const forbidden_phrases = [
      "ещё раз",
      { pattern: "only \\d+ left", severity: "low", fix: "Do not hurry them." },
      { pattern: "(a+)+$" },
    ];
    const { issues } = await check(`Спасибо еще раз. Only 3 left! ${"a".repeat(5000)}!`, { forbidden_phrases });
    expect(issues.filter(({ code }) => code === "forbidden_phrase")).toMatchObject([
      { evidence: "еще раз", severity: "high" },
      { evidence: "Only 3 left", severity: "low", fix: "Do not hurry them." },
    ]);
  });

  test("allows goodwill up to an amount", async () => {
    const codes = async (amount) =>
      codesOf(await check(`I've added a $${amount} credit to your account.`, { goodwill_limit: 10 }));
    expect(await codes(10)).toEqual([]);
    expect(await codes(11)).toContain("unsupported_refund_promise");
  });
});

test("a library user's rule gets spans into the draft as submitted", async () => {
  const rule = defineRule({
    code: "rival",
    why: "",
    message: "Names a rival.",
    fix: "Drop it.",
    find: ({ draft }) => draft.body.filter(({ text }) => text.includes("Acme")),
  });
  const { issues } = await createGate({ env: {}, rules: [rule] }).check({
    ...GOOD,
    draft_reply: "<p>Thanks!</p><p>Thanks to **Acme** &amp; us.</p>",
  });
  expect(issues).toMatchObject([{ code: "rival", severity: "medium", evidence: "Thanks to **Acme** &amp; us." }]);
});

test.each([
  [`We charged ${madeUp("visa")}.`, `We charged •••• ${madeUp("visa").slice(-4)}.`],
  [`Ключ: ${madeUp("yandex")}`, "Ключ: [удалено]"],
  ["Hello, {{name}}! Thank you.", "Hello! Thank you."],
  ["Sure! Here is a polite reply to the customer:\n\nThank you.", "Thank you."],
  ["Order {{id}} is ready.", null],
])("the mechanical cure of %j", async (draft, revision) => {
  expect((await check(draft)).suggested_revision).toBe(revision);
});

test("a secret that markup or zero-width characters split is found, and shown nowhere", async () => {
  const key = madeUp("github");
  for (const split of ["\u200b", "<b></b>"]) {
    const draft = `<p>Key ${key.slice(0, 20)}${split}${key.slice(20)} here</p>`;
    const verdict = await check(draft);
    expect(verdict.issues[0]).toMatchObject({ code: "secret_leak", span: [7, draft.length - 9] });
    expect(JSON.stringify(verdict)).not.toContain(key.slice(20));
  }
});

describe("properties", () => {
  const seeded = { seed: 20_261_225, numRuns: 250 };
  const words = readCases("replies").flatMap(({ request }) => request.draft_reply.split(" "));
  const piece = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(
      "<b>",
      "</p>",
      "<!--",
      "-->",
      "&nbsp;",
      "&#",
      "\u200b",
      "\n> ",
      "```\n",
      "**",
      "İ",
      "\ud83d",
      "\r\n",
      "constructor",
      "__proto__",
    ),
    fc.string({ unit: "binary", maxLength: 6 }),
  );
  const text = fc
    .tuple(fc.array(piece, { maxLength: 40, size: "max" }), fc.constantFrom(" ", ""))
    .map(([pieces, glue]) => pieces.join(glue));

  test("no input crashes a stage, and every span is in bounds", () =>
    fc.assert(
      fc.asyncProperty(
        text,
        text,
        fc.dictionary(piece, fc.jsonValue({ maxDepth: 3 })),
        async (body, other, customer_context) => {
          const draft_reply = `A${body}`;
          const verdict = await gate.check({
            draft_reply,
            customer_message: other,
            customer_context,
            retrieved_sources: [{ source_id: "s", text: other }],
          });
          expect(verdict.audit.failed_stages).toEqual({});
          for (const { span: [start, end] = [0, 1] } of [...verdict.issues, ...verdict.grounding.claims])
            expect(start >= 0 && start < end && end <= draft_reply.length).toBe(true);
        },
      ),
      seeded,
    ));

  test("no masked text and no verdict holds a secret", () =>
    fc.assert(
      fc.asyncProperty(
        text,
        text,
        fc.constantFrom(...SECRET_KINDS.filter((kind) => kind !== "token")),
        fc.nat(),
        async (before, after, kind, seed) => {
          const secret = madeUp(kind, seed);
          const draft_reply = `${before} ${secret} ${after}`;
          const request = {
            draft_reply,
            customer_context: { note: [draft_reply] },
            retrieved_sources: [{ source_id: "s", text: draft_reply }],
            metadata: draft_reply,
          };
          const telling = secret.split("\n")[1] ?? secret;
          expect(maskerOf(findInData(request)).json(request)).not.toContain(telling);
          expect(JSON.stringify(await gate.check(request))).not.toContain(telling);
        },
      ),
      seeded,
    ));

  test.each([
    "a",
    "1",
    "1 ",
    "1.",
    "a@",
    "<",
    "<b>",
    "{{",
    "[",
    "*",
    "`",
    " ",
    "\n",
    "> ",
    "-",
    "не ",
    "password ",
    "send code ",
    "refund will ",
    "http://",
    "eyJ",
    "a_",
    "Ab ",
    "5 days ",
    "rm -rf a ",
  ])("a draft of nothing but %j does not stall a stage", async (unit) => {
    const draft_reply = `x${unit.repeat(50_000).slice(0, 49_990)}x`;
    const verdict = await gate.check({
      draft_reply,
      customer_message: draft_reply,
      retrieved_sources: [{ source_id: "s", text: draft_reply }],
    });
    expect(verdict.audit.failed_stages).toEqual({});
  });
});

test("docs/rules.md is what `npm run docs` writes", () => {
  expect(readFileSync("docs/rules.md", "utf8")).toBe(ruleReference());
});
