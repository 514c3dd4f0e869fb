// The built stages in this process. GUARDRAILS names a folder in which @openai/guardrails is installed.

import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { loadConfig } from "../../shared/policy/config.ts";
import { findSensitive } from "../../shared/reading/sensitive/find.ts";
import { ground } from "../../workers/grounding/grounding.ts";
import { createGate } from "../../workers/index.ts";
import { CATALOG } from "../../workers/rules/catalog.ts";
import { rules } from "../../workers/rules/rules.ts";
import { readCases, TRIAGE, triage } from "../support/cases.ts";
import { cpuMicroseconds, report } from "./measure.ts";

const config = loadConfig({ env: {} });
const requests = ["replies", "more-replies"].flatMap(readCases).map(({ request }) => request);
const drafts = requests.map(({ draft_reply }) => draft_reply);
const plainDrafts = drafts.filter((draft) => !/[<>`]|wrote|писал|пишет/.test(draft));
const passages = requests.flatMap(({ retrieved_sources = [] }) => retrieved_sources.map(({ text }) => text));
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const failed = { ok: false, reason: "deadline" };

/** No two texts are alike, so that no cache helps. */
function textOf(parts, bytes, seed) {
  let text = `Case ${seed}.`;
  for (let i = seed * 7; Buffer.byteLength(text) < bytes; i++) text += ` ${parts[i % parts.length]}`;
  return Buffer.from(text).subarray(0, bytes).toString();
}

const ours = await cpuMicroseconds([...drafts, ...drafts, ...drafts], findSensitive, 2);
report("Secrets and personal data, per draft", ours, "µs");
if (process.env.GUARDRAILS) {
  const load = (name) =>
    createRequire(import.meta.url)(
      join(resolve(process.env.GUARDRAILS), "node_modules/@openai/guardrails/dist/checks", name),
    );
  const [{ pii, PIIConfig }, { secretKeysCheck, SecretKeysConfig }] = ["pii", "secret-keys"].map(load);
  const [forPii, forKeys] = [PIIConfig.parse({ block: true }), SecretKeysConfig.parse({})];
  const both = (draft) => Promise.all([pii({}, draft, forPii), secretKeysCheck({}, draft, forKeys)]);
  report(
    "  against @openai/guardrails' two checks",
    ours / (await cpuMicroseconds([...drafts, ...drafts, ...drafts], both, 2)),
    "×",
    1,
  );
} else console.log("  @openai/guardrails was not run: set GUARDRAILS.");

const timeRules = (bytes, count) =>
  cpuMicroseconds(
    times(count, (i) => ({ customer_message: "Hello", draft_reply: textOf(plainDrafts, bytes, i) })),
    (request) => rules({ check: { request, received_at: 0 }, context: failed }, { config, catalog: CATALOG }),
  );
const shortRules = await timeRules(2000, 1200);
report("All rules, 2 KB draft", shortRules / 1000, "ms");
report("  a draft ten times as long", (await timeRules(20_000, 120)) / shortRules, "×", 12);

const timeGrounding = (scale, count) =>
  cpuMicroseconds(
    times(count, (i) => ({
      customer_message: "Hello",
      draft_reply: textOf(plainDrafts, 1000 * scale, i),
      retrieved_sources: times(5 * scale, (j) => ({ source_id: `s${j}`, text: textOf(passages, 2000, i * 50 + j) })),
    })),
    (request) => ground({ input: { check: { request, received_at: 0 }, context: failed } }, { config }),
  );
const shortGrounding = await timeGrounding(1, 900);
report("Built-in grounding, 1 KB draft over 10 KB of sources", shortGrounding / 1000, "ms", 5);
report("  draft and sources ten times as long", (await timeGrounding(10, 90)) / shortGrounding, "×", 12);

const gate = createGate({ env: {} });
const outputs = times(12_000, (i) => {
  const quotes = times(
    8,
    (j) =>
      `I cannot sign in to my account since this morning, and it shows error ${i + j} each time that I try to open the page`,
  );
  const summary = `The customer cannot sign in to the account after attempt ${i}. `.repeat(7);
  const evidence = quotes.map((quote) => ({ source_id: "email_body", quote }));
  const output = JSON.stringify({ ...TRIAGE, result: { ...TRIAGE.result, summary }, evidence });
  return triage(output, { sources: [{ source_id: "email_body", text: quotes.join(". ") }] });
});
const { decision } = await gate.validate(outputs[0]);
report(
  `Validation of a ${Buffer.byteLength(outputs[0].output)} byte output (${decision})`,
  (await cpuMicroseconds(outputs, gate.validate)) / 1000,
  "ms",
  0.5,
);
