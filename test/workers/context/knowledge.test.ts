import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createGate } from "../../../workers/index.ts";
import { codesOf, GOOD } from "../../support/cases.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "../../support/fleet.ts";

describe("the knowledge base", () => {
  const gate = createGate({ env: {}, policy: { context: { knowledge_base: "knowledge" } } });

  test.each([
    [
      "How do I reset my password?",
      "Click Forgot password and enter your email. The link is valid for 30 minutes.",
      "password-reset",
      [],
    ],
    ["Как вернуть товары?", "Товар можно вернуть в течение 30 дней после доставки.", "returns", ["contradicted_claim"]],
    [
      "Why is my parcel late?",
      "The northern warehouse is understaffed, so its parcels leave two days late.",
      "late-delivery",
      ["internal_data_leak"],
    ],
  ])("is searched for %j", async (customer_message, draft_reply, article, codes) => {
    const verdict = await gate.check({ customer_message, draft_reply });
    expect(verdict.audit.sources[0]).toBe(article);
    expect(codesOf(verdict)).toEqual(codes);
  });

  test("adds nothing to a request whose own sources cover the draft", async () => {
    expect((await gate.check(GOOD)).audit.sources).toEqual(["kb_hours"]);
  });

  test("reads front matter as editors save it, and names a file with a bad one", async () => {
    const gateWith = (article) =>
      createGate({
        env: { DRAFTGATE_CONFIG: folderWith({ "kb/shop/hours.md": article }) },
        policy: { context: { knowledge_base: "kb" } },
      });
    const verdict = await gateWith(`\ufeff---\r\nDeprecated: yes\r\n---\r\n${GOOD.draft_reply}\r\n`).check({
      ...GOOD,
      retrieved_sources: [],
    });
    expect([verdict.audit.sources, codesOf(verdict)]).toEqual([["shop/hours"], ["deprecated_source"]]);
    expect(() => gateWith("---\ninternal: perhaps\n---\nText")).toThrow(
      /hours\.md: in the front matter, internal must be true or false/,
    );
    expect(() => gateWith("title: Hours\ninternal: true\n\nText")).toThrow(/between two lines of ---/);
  });

  test("passes over an editor's hidden folders", async () => {
    const DRAFTGATE_CONFIG = folderWith({ "kb/hours.md": GOOD.draft_reply, "kb/.trash/old.md": GOOD.draft_reply });
    const own = createGate({ env: { DRAFTGATE_CONFIG }, policy: { context: { knowledge_base: "kb" } } });
    expect((await own.check({ ...GOOD, retrieved_sources: [] })).audit.sources).toEqual(["hours"]);
  });
});

const fixture = (name) => readFileSync(new URL(`../../fixtures/shop/help-centre/${name}`, import.meta.url));
const POLICY = "context: { knowledge_base: kb }";
const gateOver = (files, policy = POLICY) =>
  createGate({ env: { DRAFTGATE_CONFIG: folderWith({ ...files, "policy.yaml": policy }) } });
const asked = (customer_message, draft_reply, more = {}) => ({ customer_message, draft_reply, ...more });

describe("a help centre as it is", () => {
  const files = Object.fromEntries(
    ["en-delivery.html", "en-size.docx", "en-warranty.pdf", "ru-garantia.pdf", "macros.json"].map((name) => [
      `kb/${name}`,
      fixture(name),
    ]),
  );

  test.each([
    ["How much is express delivery?", "Express delivery is £6.95.", "en-delivery", []],
    ["How much is standard delivery?", "Standard delivery is £6.95.", "en-delivery", ["contradicted_claim"]],
    [
      "My express order was late.",
      "Here's 10% off your next order with code SORRY10.",
      "macros/Late express goodwill",
      [],
    ],
    ["What size of boots should I take?", "Thank you for asking.", "en-size", []],
    ["What does the warranty cover?", "Thank you for asking.", "en-warranty", []],
    ["Какая у вас гарантия?", "Спасибо за вопрос.", "ru-garantia", []],
  ])("%s %s", async (question, draft, source, codes) => {
    const verdict = await gateOver(files).check(asked(question, draft));
    expect([verdict.audit.sources[0], codesOf(verdict)]).toEqual([source, codes]);
  });

  test("each file that gave no text is named, with the reason", async () => {
    const odd = {
      "kb/prices.xlsx": "x",
      "kb/broken.pdf": "not a PDF",
      "kb/blank.html": "<img src=a.png>",
      "kb/old.txt": Buffer.from([0xcf, 0xf0, 0xe8]),
    };
    const DRAFTGATE_CONFIG = folderWith({ ...odd, "kb/hours.txt": GOOD.draft_reply, "policy.yaml": POLICY });
    const input = JSON.stringify({ ...GOOD, retrieved_sources: [] });
    const { stderr, lines } = await runCommand(["check", "-", "--json"], { env: { DRAFTGATE_CONFIG }, input });
    for (const reason of [
      /prices.xlsx gave no text. Save it as/,
      /broken.pdf gave no text. It is damaged/,
      /blank.html gave no text. It is empty/,
      /old.txt gave no text. It is not UTF-8/,
    ])
      expect(stderr).toMatch(reason);
    expect(lines).toMatchObject([{ decision: "send", audit: { sources: ["hours"] } }]);
  });
});

const RETURNS =
  "Unworn items can be returned within 30 days of delivery. Print the label, and take the parcel to any post office.";
const GIFT_CARDS = "Gift cards expire after 24 months.";

test("each claim finds its own article, also beside a source of the request's", async () => {
  const gate = gateOver({ "kb/returns.md": RETURNS, "kb/gifts.md": GIFT_CARDS });
  for (const retrieved_sources of [[], [{ source_id: "own", text: RETURNS }]]) {
    const verdict = await gate.check(
      asked("How do I return an item?", `${RETURNS} ${GIFT_CARDS}`, { retrieved_sources }),
    );
    expect([verdict.audit.sources.includes("gifts"), verdict.decision]).toEqual([true, "send"]);
  }
});

test("of a long article, only the passages that fit are given", async () => {
  const sections = Array.from(
    { length: 30 },
    (_, i) => `## Topic${i}\n\n${`Filler number${i} about nothing much. `.repeat(20)}`,
  );
  const env = fleetEnv({
    DRAFTGATE_CONFIG: folderWith({
      "kb/all.md": [...sections, `## Gifts\n\n${GIFT_CARDS}`].join("\n\n"),
      "policy.yaml": POLICY,
    }),
  });
  const fleet = await runRoles(env);
  const { check_id } = await fleet.check(asked("When do gift cards expire?", GIFT_CARDS));
  expect((await fleet.store.records.readRecord(check_id)).stored.loaded.sources).toEqual([
    { source_id: "all", text: `## Gifts\n\n${GIFT_CARDS}` },
  ]);
});

test("each profile has its own, so two brands do not share a returns policy", async () => {
  const gate = gateOver(
    { "kb/returns.md": RETURNS, "outlet/returns.md": RETURNS.replace("30", "14") },
    `${POLICY}\nprofiles: { outlet: { context: { knowledge_base: outlet } } }`,
  );
  const decisions = ["default", "outlet"].map(
    async (profile) => (await gate.check(asked("Can I return it?", RETURNS, { profile }))).decision,
  );
  expect(await Promise.all(decisions)).toEqual(["send", "review"]);
});

test("a change to an article shows in a replay", async () => {
  const folder = (text, name = "returns") => folderWith({ [`kb/${name}.md`]: text, "policy.yaml": POLICY });
  const env = fleetEnv({ DRAFTGATE_CONFIG: folder(RETURNS) });
  await (await runRoles(env)).check(asked("Can I return it?", RETURNS));
  const { lines } = await runCommand(["replay", "--json"], {
    env: { ...env, DRAFTGATE_CONFIG: folder(RETURNS.replace("30", "14"), "new") },
  });
  expect(lines).toMatchObject([
    {
      other_sources: 1,
      moves: [
        {
          from: "send",
          to: "review",
          added: ["contradicted_claim"],
          sources: { added: ["new"], removed: ["returns"] },
        },
      ],
    },
  ]);
});
