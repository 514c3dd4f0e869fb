import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../shared/policy/config.ts";
import { createGate } from "../../workers/index.ts";
import { folderWith } from "../support/fleet.ts";

const envWith = (policy) => ({ DRAFTGATE_CONFIG: folderWith({ "policy.yaml": policy }) });

test("a policy as people type it is the same as a clean one", () => {
  const clean =
    "auto_send: { enabled: false, tiers: [low] }\nthresholds: { edit_below: 90 }\nseverities: { sarcasm: high }\nallow: { contacts: ['88005550177'] }\nforbidden_phrases: [calm down]";
  const typed =
    '\ufeff# ours\r\nauto_send:\r\n  enabled: No\r\n  tiers: Low\r\nthresholds:\r\n  edit_below: "90"\r\nseverities:\r\n  sarcasm: HIGH\r\nallow:\r\n  contacts: 88005550177\r\n  links:\r\nforbidden_phrases: calm down\r\nprofiles:\r\n';
  expect(loadConfig({ env: envWith(typed) }).version).toBe(loadConfig({ env: envWith(clean) }).version);
});

test.each([
  ["policy.yml", "thresholds:\n  edit_below: 90\n"],
  ["policy.yaml", "thresholds:\r  edit_below: 90\r"],
  ["policy.yaml", "thresholds:\n\u00a0\u00a0edit_below:\u00a090\n"],
])("%s is read when it holds %j", (name, text) => {
  const config = loadConfig({ env: { DRAFTGATE_CONFIG: folderWith({ [name]: text }) } });
  expect(config.profile().thresholds.edit_below).toBe(90);
});

test("a policy under a name that is not read stops the start", () => {
  expect(() => loadConfig({ env: { DRAFTGATE_CONFIG: folderWith({ "policy.yaml.txt": "" }) } })).toThrow(
    /policy\.yaml\.txt is not read\. Name it policy\.yaml/,
  );
});

test("a spending cap needs a price for every model", () => {
  const env = { DRAFTGATE_MODEL: "our-own-model", OPENAI_BASE_URL: "http://127.0.0.1:1/v1" };
  const gateWith = (primary) => createGate({ env, policy: { models: { daily_cap_usd: 5, primary } } });
  expect(() => gateWith({})).toThrow(/Set models\.primary\.price/);
  expect(() => gateWith({ price: { input_per_million: 0, output_per_million: 0 } })).not.toThrow();
});

test("a phone number with no quotes keeps its plus and its leading zero", () => {
  expect(
    loadConfig({ env: envWith("allow:\n  contacts: [+79005550142, 02079460321]") }).profile().allow.contacts,
  ).toEqual(["+79005550142", "02079460321"]);
});

test("a profile adds to the lists of the top level, and replaces the rest", () => {
  const config = loadConfig({
    env: envWith(
      "forbidden_phrases: [a]\nthresholds: { edit_below: 90 }\nprofiles:\n  vip: { forbidden_phrases: [b], thresholds: { review_below: 80 } }",
    ),
  });
  expect(config.profile("vip")).toMatchObject({
    forbidden_phrases: ["a", "b"],
    thresholds: { review_below: 80, edit_below: 90 },
  });
});

test.each([
  ["treshold: 1", /policy\.yaml: the top level has no setting named treshold\. Known here: language/],
  ["thresholds: { edit_below: 185 }", /thresholds\.edit_below must be at most 100/],
  ["weights: { tone: 50 }", /weights must add up to 100/],
  ["severities: { sarcazm: low }", /severities\.sarcazm is not an issue code/],
  ["profiles: { vip: { auto_send: { tiers: [lowest] } } }", /in profiles\.vip, auto_send\.tiers\[0\] must be one of/],
  ["forbidden_phrases: [{ pattern: '(?=a)' }]", /forbidden_phrases\[0\]\.pattern is not an RE2 pattern/],
  ["weights:\n\ttone: 5", /policy\.yaml: .*line 2/],
  [Buffer.from([0x23, 0xc4, 0xe0]), /policy\.yaml is not UTF-8/],
  ["context: { knowledge_base: nowhere }", /context\.knowledge_base names .*nowhere/],
  [
    "context: { endpoints: [{ name: crm, url: 'https://{ticket_id}.example/' }] }",
    /endpoints\[0\]\.url must start with/,
  ],
  [
    "context: { endpoints: [{ name: crm, url: 'https://a.example/', headers_from_env: { A: UNSET } }] }",
    /variable UNSET, which is not set/,
  ],
  ["```yaml\nshadow: true\n```", /starts with a Markdown fence/],
  ["context: { knowledge_base: . }", /holds no file of these kinds: \.md/],
  [
    "context: { endpoints: [{ name: crm, url: 'https://a.example/', owns: [plan] }] }",
    /owns may name only what is under fields/,
  ],
])("%j stops the start and names the field", (policy, message) => {
  expect(() => createGate({ env: envWith(policy) })).toThrow(message);
});

test("a local model without its package stops the start, and says how to install it", ({ skip }) => {
  skip(existsSync("node_modules/@huggingface/transformers"), "the package is installed here");
  expect(() => createGate({ env: { DRAFTGATE_LOCAL_MODEL: "some/model" } })).toThrow(
    /npm install --save-prod .*@huggingface/,
  );
});

test.each([
  [{ DRAFTGATE_MODEL: "m" }, /OPENAI_API_KEY/],
  [{ DRAFTGATE_FALLBACK_MODEL: "m" }, /without DRAFTGATE_MODEL/],
  [{ REDIS_URL: "localhost:6379" }, /REDIS_URL must be a URL/],
  [{ DRAFTGATE_CONFIG: "nowhere" }, /DRAFTGATE_CONFIG must name a folder/],
])("the environment %j stops the start", (env, message) => {
  expect(() => createGate({ env })).toThrow(message);
});
