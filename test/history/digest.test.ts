import { describe, expect, test } from "vitest";
import { WEEK_MS } from "../../shared/basics/time.ts";
import { weekOf } from "../../shared/evaluation/counts.ts";
import { GOOD } from "../support/cases.ts";
import { runCommand } from "../support/fleet.ts";
import { ENGINES, inHistory, withDatabases } from "../support/history.ts";
import { outboxIsEmpty, RUDE, startReceiver } from "../support/review.ts";

const { fleetOn, envFor } = withDatabases();

const unsourced = (customer_message) => ({ customer_message, draft_reply: "Gift wrapping costs $4." });

describe.each(ENGINES)("on the %s engine", (engine) => {
  test("last week's digest goes once to each destination that asks for it, however many replicas run", async () => {
    const [hook, chat, other] = [await startReceiver(), await startReceiver(), await startReceiver()];
    const env = await envFor(engine, hook.env);
    const shop = await fleetOn(engine, { env });
    await shop.check({ ...RUDE, ticket_id: "a week earlier" });
    await shop.settled();
    const moveBy = (ms) =>
      Promise.all(["records", "labels", "texts"].map((table) => inHistory(env, `update ${table} set at = at - ${ms}`)));
    await moveBy(WEEK_MS);
    const requests = [
      GOOD,
      ...["8 am", "7 am"].map((time) => ({ ...GOOD, draft_reply: `The shop opens at ${time} on Saturdays.` })),
      unsourced("Hello. How much is gift wrapping?"),
      unsourced("How much is the gift wrapping, please?"),
      unsourced("Can <!channel> wrap it and ring +1 415 555 0134?"),
    ];
    for (const request of requests) await shop.check(request);
    await shop.settled();
    await shop.stop();
    // Early on a Monday, the week that is due is still the one before last.
    const monday = weekOf(Date.now() - WEEK_MS - 6 * 3_600_000);
    await moveBy(Date.parse(weekOf(Date.now())) - Date.parse(monday));

    const destinations = [
      { name: "hook", kind: "webhook", url: hook.url, events: ["digest"] },
      { name: "chat", kind: "slack", url: chat.url, events: ["digest"], language: "ru" },
      { name: "other", kind: "webhook", url: other.url },
    ];
    const start = () => fleetOn(engine, { env, policy: { delivery: { destinations } } });
    const [fleet] = await Promise.all([start(), start(), start()]);
    const [digest] = await hook.events(1);
    expect(digest).toMatchObject({
      type: "digest.weekly",
      week: monday,
      figures: { checks: 6, held: 5 },
      week_before: { checks: 1, held: 1 },
      top_issues: expect.arrayContaining([{ code: "contradicted_claim", checks: 2, week_before: 0 }]),
      contradicted_sources: [{ source_id: "kb_hours", checks: 2 }],
      unanswered_questions: [{ question: expect.stringContaining("gift wrapping"), checks: 2 }, { checks: 1 }],
    });
    await start();
    expect((await runCommand(["history", "digest", "--week", monday], { env })).stdout).toContain(
      "Checks: 6 (the week before: 1)",
    );
    await outboxIsEmpty(fleet);
    expect([hook, chat, other].map(({ requests }) => requests.length)).toEqual([1, 1, 0]);
    const { text } = JSON.parse(chat.requests[0].text);
    expect(text).toContain("Проверки: 6 (неделей раньше: 1)");
    expect(text).toContain("`Can &lt;!channel&gt; wrap it and ring [PHONE_1]?`");
  });
});
