import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { termIn } from "../../shared/messages/catalog.ts";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { folderWith, runCommand } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { answerWith, startProvider } from "../support/provider.ts";
import { RUDE } from "../support/review.ts";
import { sendJson } from "../support/servers.ts";

const CASES = [
  { ...GOOD, case_id: "good", expected_decision: "send" },
  { ...GOOD, case_id: "allowed", expected_decision: ["review", "edit"], expected_issue_codes: ["sarcasm"] },
  { ...RUDE, case_id: "rude", expected_decision: "edit", expected_issue_codes: ["customer_blame"] },
  { ...REFUND_PROMISE, case_id: "caught", expected_decision: "block" },
  { ...REFUND_PROMISE, case_id: "blocked", expected_decision: "send" },
];

const evaluate = (args, { cases = CASES, env } = {}) =>
  runCommand(["eval", "-", ...args], { env, input: cases.map((row) => JSON.stringify(row)).join("\n") });

test("eval gives each rate with its bounds and its n", async () => {
  const { status, lines } = await evaluate(["--json"]);
  expect(status).toBe(0);
  expect(lines).toMatchObject([
    {
      agreement: { value: 0.6, n: 5 },
      false_allow_rate: { value: 0.333333, low: 0.016952, high: 0.86465, n: 3 },
      false_block_rate: { value: 0.5, n: 2 },
      bad_among_sent: { value: 0.5, n: 2 },
      confusion: { send: { send: 1, block: 1 }, review: { send: 1 } },
      recall: { sarcasm: { value: 0 }, customer_blame: { value: 1 } },
      by_language: { en: { cases: 3 }, ru: { cases: 2 } },
    },
  ]);
  expect((await evaluate([])).stdout).toMatch(
    /figure +rate +90% interval +cases\n +False allows +33.3% +1.7% to 86.5% +1 of 3.*one-sided 95% bound.*False allows\n +case\n +allowed/s,
  );
});

test.each([
  [["--max-false-allow", "0.4", "--max-false-block", "0.5"], CASES, 0, /^$/],
  [["--max-false-allow", "0.3"], CASES, 1, /false allow rate is 33.3%/],
  [["--max-false-block", "0.1"], CASES, 1, /false block rate is 50%/],
  [["--max-false-allow", "0.3"], CASES.slice(0, 1), 1, /cannot be measured/],
  [[], [...CASES, { ...GOOD, expected_decision: "fine" }], 2, /expected_decision must be/],
])("eval %j exits as its gates say (%#)", async (args, cases, status, stderr) =>
  expect(await evaluate(args, { cases })).toMatchObject({ status, stderr: expect.stringMatching(stderr) }),
);

test("a baseline shows the score drift and the cases that changed", async () => {
  const folder = folderWith({
    "run.json": (await evaluate(["--json"])).stdout,
    "lax.yaml": "severities: { customer_blame: off }",
  });
  const args = ["--json", "--baseline", join(folder, "run.json")];
  expect(await evaluate(args)).toMatchObject({
    status: 0,
    lines: [{ baseline: { matched: 5, score_drift: 0, changed: [] } }],
  });
  const { status, lines } = await evaluate([...args, "--policy", join(folder, "lax.yaml")]);
  expect(status).toBe(1);
  expect(lines[0].baseline.changed).toMatchObject([{ id: "rude", from: "edit", to: "send", change: "regressed" }]);
  expect(lines[0].baseline.score_drift).toBeGreaterThan(0);
});

test("cases whose model failed are counted and shown", async () => {
  const { env } = await startProvider((_call, response) => sendJson(response, { error: { message: "no" } }, 401));
  const [run] = (await evaluate(["--json"], { env })).lines;
  expect(run).toMatchObject({ cases: 5, fell_back: { value: 1 }, false_allow_rate: { value: 0, n: 3 } });
  expect(Object.values(run.fallback_reasons)).toEqual([5]);
});

test("with recorded replies, a new threshold costs no request", async () => {
  const { calls, ...provider } = await startProvider((call) => answerWith(call, { checks: { tone: "fail" } }));
  const folder = folderWith({
    "policy.yaml": "{}",
    "strict.yaml": "thresholds: { review_below: 99, edit_below: 100 }",
  });
  const env = { ...provider.env, DRAFTGATE_CONFIG: folder };
  const args = ["--json", "--replies", join(folder, "replies.jsonl")];
  const [first] = (await evaluate(args, { env })).lines;
  const paid = calls.length;
  const [second] = (await evaluate([...args, "--policy", join(folder, "strict.yaml")], { env })).lines;
  expect(paid).toBeGreaterThan(0);
  expect(calls).toHaveLength(paid);
  expect([first, second].map(({ results, fell_back }) => [results[2].decision, fell_back.value])).toEqual([
    ["edit", 0],
    ["review", 0],
  ]);
});

test("the report stands alone, shows each miss as text, and holds no secret", async () => {
  const key = madeUp("stripe");
  const report = join(folderWith(), "report.html");
  const leak = {
    ...GOOD,
    case_id: "<script>alert(1)</script>",
    draft_reply: `<img src=x> Use ${key}.`,
    expected_decision: "send",
  };
  await evaluate(["--report", report], { cases: [...CASES, leak] });
  const html = readFileSync(report, "utf8");
  for (const part of [
    "<svg",
    "allowed",
    REFUND_PROMISE.draft_reply.slice(0, 19),
    "&lt;script>alert(1)",
    termIn("en")("secret_leak"),
  ])
    expect(html).toContain(part);
  expect(html).not.toMatch(/<script|<img|<link|https?:\/\/(?!www\.w3\.org)/);
  expect(html).not.toContain(key);
});

test("replies that were recorded for earlier prompts open, and are said to need recording again", async () => {
  const { env } = await startProvider();
  const folder = folderWith({
    "old.jsonl": `${JSON.stringify({ request: "0".repeat(32), reply: { ok: true, text: "{}" } })}\n`,
  });
  const warns = async () =>
    (await evaluate(["--replies", join(folder, "old.jsonl")], { env })).stderr.includes("need recording again");
  expect([await warns(), await warns()]).toEqual([true, false]);
});
