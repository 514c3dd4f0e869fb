import { h } from "preact";
import { expect, test } from "vitest";
import { figuresOf } from "../../../shared/evaluation/figures.ts";
import { loadConfig } from "../../../shared/policy/config.ts";
import { settingsOf } from "../../../shared/policy/edits.ts";
import { fieldsOfSettings, settingsInForm } from "../../../workers/console/pages/policy-form.ts";
import { CertificatePage } from "../../../workers/console/views/certificate.tsx";
import { Tiles } from "../../../workers/console/views/figures.tsx";
import { reasonFor } from "../../../workers/console/views/reasons.ts";
import { uncured } from "../../../workers/console/views/revision.ts";
import { standaloneHtml } from "../../../workers/console/views/standalone.tsx";
import { createGate } from "../../../workers/index.ts";
import { GOOD } from "../../support/cases.ts";

const gate = createGate({ env: {} });

test.each([
  [GOOD, /^Модель его не читала[^a-z]*$/],
  [{ ...GOOD, customer_message: "You charged me twice." }, /^Нужен специалист: двойное списание\.$/],
])("a route's reason is put in a reviewer's words %#", async (request, words) => {
  expect(reasonFor((await gate.check(request)).route, "ru")).toMatch(words);
});

test("a revision is known not to cure what it leaves in", async () => {
  const verdict = await gate.check({ ...GOOD, draft_reply: "Hello {{name}}! It is your own fault." });
  expect(verdict.suggested_revision).toBe("Hello! It is your own fault.");
  expect(uncured(verdict).map(({ code }) => code)).toContain("customer_blame");
  expect(uncured(verdict).map(({ code }) => code)).not.toContain("template_residue");
});

test.each([
  ["en", "90% intervals", "one-sided 99% upper bound"],
  ["ru", "90%-е интервалы", "уровень доверия 99%"],
])("a range and a bound are shown with their true confidence, in %s", (language, interval, bound) => {
  const tiles = h(Tiles, { names: ["false_allow_rate"], of: figuresOf({ bad: 30 }) });
  expect(standaloneHtml(tiles, language)).toMatch(new RegExp(`0%–9.5%.*${interval}`));

  const study = { confidence: 0.99, max_false_allow: 0.05, thresholds: [[0.9, 1]], sample: [] };
  const sample = { study, labelled: [{ confidence: 1, isBad: false }], left: 0 };
  const state = { profile: loadConfig({ env: {} }).profile(), holds: [] };
  expect(standaloneHtml(h(CertificatePage, { profiles: [], state, sample }), language)).toContain(bound);
});

test("a phrase with a comma or a semicolon stays one phrase when its rule goes through the form", () => {
  const rule = { id: "ours", message: "No.", when: { has: "amount" }, unless: { words: ["yes,approved", "ok;lead"] } };
  const settings = settingsOf(loadConfig({ env: {}, policy: { company_rules: [rule] } }), "default");
  const [{ unless }] = settingsInForm(fieldsOfSettings(settings), settings).company_rules;
  expect(unless.words).toEqual(["yes approved", "ok lead"]);
});
