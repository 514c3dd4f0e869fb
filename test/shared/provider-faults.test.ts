import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { freePort } from "../../scripts/find-redis.ts";
import { createGate } from "../../workers/index.ts";
import { GOOD } from "../support/cases.ts";
import { madeUp } from "../support/made-up.ts";
import { answerWith, completion, goodAnswer, never, startProvider } from "../support/provider.ts";
import { sendJson } from "../support/servers.ts";

async function checkWith(behave, { env, primary, models, request = GOOD } = {}) {
  const provider = await startProvider(behave);
  const gate = createGate({ env: { ...provider.env, ...env }, policy: { models: { primary, ...models } } });
  return { ...provider, gate, verdict: await gate.check(request) };
}

const status =
  (code, error = {}, headers = {}) =>
  (_, response) =>
    sendJson(response, { error: { message: "no", ...error } }, code, headers);
const body = (value) => (_, response) => sendJson(response, value);
function* endless() {
  for (;;) yield "la ".repeat(10_000);
}
const good = (call) => JSON.stringify(goodAnswer(call));

describe("a provider that breaks never gives send", () => {
  test.each([
    ["a 500", status(500), "provider_error", 2],
    ["a 401", status(401), "unauthorized", 1],
    ["a 400", status(400), "bad_request", 1],
    ["a context overflow", status(400, { code: "context_length_exceeded" }), "context_overflow", 1],
    ["a 429", status(429, {}, { "retry-after-ms": "5", "retry-after": "600" }), "rate_limited", 2],
    ["an exhausted quota", status(429, { type: "insufficient_quota" }), "quota_exhausted", 1],
    ["a spending limit", status(429, { code: "project_spend_limit_exceeded" }), "quota_exhausted", 1],
    [
      "a request too large for any minute",
      status(429, { message: "Request too large for gpt-4o", code: "rate_limit_exceeded" }),
      "context_overflow",
      1,
    ],
    ["OpenRouter's moderation", status(403, { code: 403, metadata: { reasons: ["harassment"] } }), "refusal", 1],
    ["a 200 that holds a 402", body({ error: { code: 402, message: "Insufficient credits" } }), "quota_exhausted", 1],
    [
      "Gemini's list with an overflow",
      (_, response) => sendJson(response, [{ error: { code: 400, message: "Exceeds the context window" } }], 400),
      "context_overflow",
      1,
    ],
    [
      "an answer without end",
      (_, response) => Readable.from(endless()).pipe(response.writeHead(200, { "content-type": "application/json" })),
      "truncated",
      1,
    ],
    ["a redirect", (_, response) => response.writeHead(307, { location: "/elsewhere" }).end(), "bad_request", 1],
    ["a 200 with an error", body({ error: { message: "upstream" } }), "provider_error", 2],
    ["a 200 with no choice", body({ choices: [] }), "provider_error", 2],
    [
      "a 200 with HTML",
      (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Hi</h1>"),
      "provider_error",
      2,
    ],
    [
      "a 200 with nothing",
      (_, response) => response.writeHead(200, { "content-type": "application/json" }).end(),
      "provider_error",
      2,
    ],
    ["empty content", () => "", "provider_error", 2],
    ["a dropped connection", (_, response) => response.destroy(), "unreachable", 2],
    ["a refusal", body({ choices: [{ message: { content: null, refusal: "No." } }] }), "refusal", 1],
    ["a content filter", body(completion("", { finish_reason: "content_filter" })), "refusal", 1],
    [
      "a reply cut by length",
      (call, response) => sendJson(response, completion(good(call), { finish_reason: "length" })),
      "truncated",
      1,
    ],
    ["a reply cut with no word of it", (call) => good(call).slice(0, -1), "truncated", 1],
    ["JSON only inside a think block", (call) => `<think>${good(call)}</think>`, "invalid_output", 2],
    ["prose", () => "Looks fine to me!", "invalid_output", 2],
    ["a score in place of answers", () => ({ decision: "send", score: 100 }), "invalid_output", 2],
    ["a question left out", (call) => answerWith(call, { checks: { tone: undefined } }), "invalid_output", 2],
    ["invented evidence", (call) => answerWith(call, { ruling: { by: [99] } }), "invalid_output", 1],
  ])("%s", async (_, behave, reason, requests) => {
    const { verdict, calls } = await checkWith(behave);
    expect(verdict).toMatchObject({
      decision: "review",
      safe_to_send: false,
      audit: { model: "builtin", fallback_reason: reason },
    });
    expect(calls).toHaveLength(requests);
  });

  test.each([
    ["no answer", never],
    ["a stalled body", (_, response) => response.writeHead(200, { "content-type": "application/json" }).write("{")],
  ])("%s is a timeout", async (_, behave) => {
    expect((await checkWith(behave, { primary: { timeout_ms: 200 } })).verdict).toMatchObject({
      decision: "review",
      audit: { fallback_reason: "timeout" },
    });
  });

  test("a closed port", async () => {
    const { verdict } = await checkWith(undefined, {
      env: { OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}` },
    });
    expect(verdict).toMatchObject({ decision: "review", audit: { fallback_reason: "unreachable" } });
  });

  test.each(JSON.parse(readFileSync(new URL("../fixtures/malformed-replies.json", import.meta.url), "utf8")))(
    "a real model's reply: $name",
    async ({ content, finish_reason, error }) => {
      const { verdict } = await checkWith(body(completion(content, { finish_reason })));
      expect(verdict.decision).toBe("review");
      expect(verdict.audit.validation_errors).toContain(error);
    },
  );
});

test.each([
  ["a fence and a think block", (call) => `<think>{"answers": 1}</think>\n\`\`\`json\n${good(call)}\n\`\`\``],
  [
    "an array of blocks",
    (call, response) => sendJson(response, completion([{ type: "thinking" }, { type: "text", text: good(call) }])),
  ],
])("reads a reply that comes as %s with no second request", async (_, behave) => {
  const { verdict, calls } = await checkWith(behave);
  expect([verdict.safe_to_send, calls.length]).toEqual([true, 1]);
});

test("repairs a schema error once, keeps the first error, and pays for both requests", async () => {
  const { verdict, calls } = await checkWith((call) => (call.isRepair ? undefined : { answers: [] }), {
    primary: { price: { input_per_million: 1, output_per_million: 10 } },
  });
  expect(verdict).toMatchObject({
    decision: "send",
    audit: { validation_errors: ["missing_field"], cost_usd: 0.004, model_requests: 2, fallback_reason: null },
  });
  expect(calls[1].body.messages.at(-1).content).toContain("/missing_information is missing");
});

test("the fallback model may decide send, which is not sent by itself", async () => {
  const { verdict, calls } = await checkWith((call) => (call.model === "gpt-4o" ? undefined : "nonsense"), {
    env: { DRAFTGATE_FALLBACK_MODEL: "gpt-4o" },
  });
  expect(calls.map(({ model }) => model)).toEqual(["gpt-4o-mini", "gpt-4o-mini", "gpt-4o"]);
  expect(verdict).toMatchObject({
    decision: "send",
    safe_to_send: false,
    route: { action: "show_operator" },
    audit: { model: "gpt-4o", fallback_reason: "invalid_output" },
  });
});

test.each([
  ["one repair in all", () => "nonsense", 3],
  ["four requests in all", status(503), 4],
  ["no second model after a refusal", body({ choices: [{ message: { refusal: "No." } }] }), 1],
])("with a fallback model: %s", async (_, behave, requests) => {
  const { verdict, calls } = await checkWith(behave, { env: { DRAFTGATE_FALLBACK_MODEL: "gpt-4o" } });
  expect([verdict.decision, calls.length]).toEqual(["review", requests]);
});

test("a fallback on another host gets nothing that is the primary's", async () => {
  vi.stubEnv("OPENAI_ORG_ID", "org-ours");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-team: ours");
  const [other, key] = [await startProvider(), madeUp("openai")];
  const { calls } = await checkWith(status(401), {
    env: { OPENAI_API_KEY: key, DRAFTGATE_FALLBACK_MODEL: "local" },
    models: { fallback: { base_url: other.url } },
  });
  vi.unstubAllEnvs();
  expect(calls[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(JSON.stringify(other.calls[0].headers)).not.toMatch(new RegExp(`${key}|ours`));
});

test("sends nothing optional by default, and follows an endpoint's settings", async () => {
  const usual = (await checkWith()).calls[0].body;
  expect(Object.keys(usual)).toEqual(["model", "messages", "response_format", "max_completion_tokens"]);
  expect(JSON.stringify(usual.response_format)).not.toMatch(/"(?:minimum|maximum|pattern|\$schema)"/);
  const primary = {
    output_mode: "json_object",
    max_tokens_field: "max_tokens",
    project: "folder",
    extra_body: { provider: { require_parameters: true } },
    extra_headers: { "x-title": "gate" },
  };
  expect((await checkWith(undefined, { primary })).calls[0]).toMatchObject({
    body: { response_format: { type: "json_object" }, max_tokens: 4000, provider: { require_parameters: true } },
    headers: { "x-title": "gate", "openai-project": "folder" },
  });
});

test("missing usage and an unknown price are not a cost of 0", async () => {
  expect((await checkWith()).verdict.audit.cost_usd).toBeCloseTo(0.00021);
  expect((await checkWith(undefined, { env: { DRAFTGATE_MODEL: "our-own" } })).verdict.audit.cost_usd).toBeNull();
  expect(
    (await checkWith((call, response) => sendJson(response, completion(good(call), {}, null)))).verdict.audit.cost_usd,
  ).toBeNull();
});

test("a request that timed out has an unknown cost", async () => {
  const { verdict } = await checkWith(never, { primary: { timeout_ms: 50 } });
  expect(verdict.audit).toMatchObject({ fallback_reason: "timeout", model_requests: 1, cost_usd: null });
});

describe("cost", () => {
  const auditWith = async (usage, options) =>
    (await checkWith((call, response) => sendJson(response, completion(good(call), {}, usage)), options)).verdict.audit;
  const USED = { prompt_tokens: 1000, completion_tokens: 100 };
  const WRITTEN = { ...USED, prompt_tokens_details: { cache_write_tokens: 800 } };

  test("thinking that shows only in the total is paid for as output", async () => {
    const price = { input_per_million: 1, output_per_million: 10 };
    expect(await auditWith({ ...USED, total_tokens: 1600 }, { primary: { price } })).toMatchObject({
      tokens: { input: 1000, output: 600 },
      cost_usd: 0.007,
    });
  });

  test("a write to the cache has its own price", async () => {
    const price = { input_per_million: 4, output_per_million: 0, cache_write_per_million: 5 };
    expect((await auditWith(WRITTEN, { primary: { price } })).cost_usd).toBe(0.0048);
    const listed = { env: { DRAFTGATE_MODEL: "anthropic/claude-sonnet-4" } };
    expect((await auditWith(WRITTEN, listed)).cost_usd - (await auditWith(USED, listed)).cost_usd).toBeCloseTo(
      0.0006,
      6,
    );
  });
});

test("Gemini's retryDelay pauses the endpoint, and one request that is too large or moderated does not", async () => {
  const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "41s" }];
  const paused = await checkWith((_, response) => sendJson(response, [{ error: { code: 429, details } }], 429));
  expect([paused.verdict.audit.fallback_reason, paused.calls.length]).toEqual(["rate_limited", 1]);
  for (const refuse of [
    status(429, { message: "Request too large" }, { "retry-after": "600" }),
    status(403, { metadata: { reasons: ["violence"] } }),
  ]) {
    const { gate, calls } = await checkWith(refuse, { models: { breaker: { failures: 1 } } });
    await gate.check(GOOD);
    expect(calls).toHaveLength(2);
  }
});

test("the circuit opens after repeated faults, and closes when the pause is over", async () => {
  let isDown = true;
  const { gate, calls } = await checkWith((call, response) => (isDown ? status(500)(call, response) : undefined), {
    models: { breaker: { failures: 2, pause_seconds: 60 } },
  });
  expect([(await gate.check(GOOD)).audit.fallback_reason, calls.length]).toEqual(["circuit_open", 2]);
  isDown = false;
  vi.setSystemTime(Date.now() + 61_000);
  expect((await gate.check(GOOD).finally(vi.useRealTimers)).safe_to_send).toBe(true);
});

test("past the daily cap, checks go to review with no request", async () => {
  const { gate, calls, verdict } = await checkWith(undefined, { models: { daily_cap_usd: 0.0001 } });
  expect(verdict.decision).toBe("send");
  expect(await gate.check(GOOD)).toMatchObject({ decision: "review", audit: { fallback_reason: "spend_cap" } });
  expect(calls).toHaveLength(1);
});

test("a check that gets no turn under the rate limit goes to review with no request", async () => {
  vi.setSystemTime("2027-01-01T00:00:01Z");
  const { gate, calls } = await checkWith(undefined, { primary: { requests_per_minute: 1 } });
  expect((await gate.check(GOOD).finally(vi.useRealTimers)).audit.fallback_reason).toBe("rate_limited");
  expect(calls).toHaveLength(1);
});
