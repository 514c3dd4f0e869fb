import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createClient } from "../../shared/adapters/client/index.ts";
import { inParallel } from "../bench/load.ts";
import { readCases } from "../support/cases.ts";
import { fleetEnv, metric, runRoles } from "../support/fleet.ts";
import { serve } from "../support/servers.ts";

const { OPENAI_BASE_URL, DRAFTGATE_MODEL, RECORD_REPLIES } = process.env;
const cases = readCases("replies")
  .filter((_, i) => i % 4 === 1)
  .slice(0, 40);

const countsOf = (names) =>
  Object.fromEntries(names.map((name) => [name, names.filter((each) => each === name).length]));

test.each(["json_schema", "prompt"])(
  "a real server in %s mode gives every check a verdict, and no failure gives send",
  async (output_mode) => {
    expect(
      OPENAI_BASE_URL && DRAFTGATE_MODEL,
      "Set OPENAI_BASE_URL and DRAFTGATE_MODEL, as docs/models.md shows.",
    ).toBeTruthy();
    const relay = await serve(async ({ url, text }, response) => {
      const reply = await fetch(OPENAI_BASE_URL + url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: text,
      }).catch(() => Response.json({}, { status: 502 }));
      const body = await reply.text();
      if (RECORD_REPLIES)
        appendFileSync(
          RECORD_REPLIES,
          `${JSON.stringify({ output_mode, messages: JSON.parse(text).messages.slice(1), body })}\n`,
        );
      response.writeHead(reply.status, { "content-type": "application/json" }).end(body);
    });
    const primary = {
      output_mode,
      max_tokens_field: "max_tokens",
      max_output_tokens: 700,
      context_tokens: 4096,
      timeout_ms: 295_000,
      extra_body: { temperature: 0 },
    };
    const fleet = await runRoles(
      fleetEnv({ OPENAI_BASE_URL: relay.url, DRAFTGATE_MODEL, DRAFTGATE_DEADLINE_MS: "600000" }),
      { policy: { models: { primary } } },
    );

    const client = createClient({ url: fleet.url });
    const asked = [];
    // Two checks at once, since a server on a CPU writes four replies side by side in less time than one by one.
    await inParallel(cases.length, 2, async (i) => {
      const { request, accepts } = cases[i];
      const started = performance.now();
      const verdict = await client.check(request, { timeout_ms: 620_000 });
      expect(verdict.status).toBe("done");
      expect(verdict.audit.failed_stages).toEqual({});
      if (verdict.audit.fallback_reason) expect(verdict.decision).not.toBe("send");
      if (verdict.audit.model_requests > 0)
        asked.push({
          ...verdict.audit,
          decision: verdict.decision,
          isRight: accepts.includes(verdict.decision),
          seconds: (performance.now() - started) / 1000,
        });
    });

    expect(asked.length).toBeGreaterThan(20);
    const mean = (of) => Math.round(asked.reduce((sum, each) => sum + of(each), 0) / asked.length);
    const invalid = async (stage) =>
      `${await metric(fleet, "draftgate_validation_errors_total", stage)} of ${await metric(fleet, "draftgate_validations_total", stage)}`;
    console.log({
      output_mode,
      cases: cases.length,
      asked: asked.length,
      scored_by_model: asked.filter(({ model }) => model !== "builtin").length,
      right: asked.filter(({ isRight }) => isRight).length,
      bad_sent: asked.filter(({ isRight, decision }) => !isRight && decision === "send").length,
      invalid_scorer_replies: await invalid("scorer"),
      fallback_reasons: countsOf(asked.map((each) => each.fallback_reason)),
      errors: countsOf(asked.flatMap((each) => each.validation_errors)),
      tokens_per_check: { input: mean(({ tokens }) => tokens.input), output: mean(({ tokens }) => tokens.output) },
      median_seconds: Math.round(asked.map(({ seconds }) => seconds).sort((a, b) => a - b)[asked.length >> 1]),
    });
  },
);
