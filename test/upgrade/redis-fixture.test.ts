// Has the real first release store each kind of thing. It writes test/fixtures/first-release-redis.json only when that is absent.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DAY_MS } from "../../shared/basics/time.ts";
import { commandsFor } from "../compatibility/frozen-redis.ts";
import { GOOD, NO_NEXT_STEP, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { fleetEnv, folderWith, openRedis } from "../support/fleet.ts";
import { PASSWORD, RUDE, startReceiver } from "../support/review.ts";
import { commandOf, OLD_ROLES, OLD_STAGES, runOldRoles } from "./releases.ts";

const FIXTURE = "test/fixtures/first-release-redis.json";
const SESSION = "a-session-of-the-first-release";

const POLICY = {
  auto_send: { scored_by: ["builtin"], audit_share: 1 },
  profiles: { outlet: { auto_send: { require_certificate: true } } },
  delivery: { destinations: [{ name: "crm", kind: "webhook", url_env: "CRM_URL", decisions: ["block"] }] },
};

const REFUND = { ...TRIAGE, requires_review: true };

/** Requests that carry an idempotency key, by the path that takes them. */
const KEYED = [
  ["/v1/checks", { ...GOOD, ticket_id: "keyed", idempotency_key: "first" }],
  [
    "/v1/checks",
    {
      ...NO_NEXT_STEP,
      request_id: "second",
      history: [{ role: "customer", text: "Здравствуйте!" }],
      author: { type: "agent", id: "anna", team: "billing" },
      metadata: { source: "crm" },
    },
  ],
  ["/v1/validations", triage(JSON.stringify(TRIAGE), { idempotency_key: "third" })],
];

async function must(answer) {
  const { status, body } = await answer;
  expect(status, JSON.stringify(body)).toBeLessThan(300);
  return body;
}

function addLoginsAndCertificate(env) {
  const run = (args, input) => expect(commandOf("old", env, args, input)).toMatchObject({ status: 0 });
  run(["user", "add", "lead", "--role", "lead", "--password-stdin"], PASSWORD);
  run(["user", "add", "anna", "--password-stdin"], PASSWORD);
  const sample = Array.from({ length: 12 }, (_, i) =>
    JSON.stringify({ ...GOOD, customer_message: `${GOOD.customer_message} Shopper ${i}.`, expected_decision: "send" }),
  );
  run(["certify", "-", "--profile", "outlet", "--max-false-allow", "0.25"], sample.join("\n"));
}

/** Gives the id of each finished thing by its name. */
async function finishWork(fleet, lead) {
  const ids = {};
  const drafts = {
    auto_sent: GOOD,
    labelled_blind: GOOD,
    with_feedback: GOOD,
    certified: { ...GOOD, profile: "outlet" },
    open: RUDE,
    approved: RUDE,
    edited: RUDE,
    rejected: RUDE,
    escalated: RUDE,
    superseded: RUDE,
    blocked: REFUND_PROMISE,
  };
  for (const [name, draft] of Object.entries(drafts))
    ids[name] = (await must(fleet.post("/v1/checks", { ...draft, ticket_id: name }))).check_id;
  ids.newer = (await must(fleet.post("/v1/checks", { ...GOOD, ticket_id: "superseded" }))).check_id;
  ids.open_action = (await must(fleet.post("/v1/validations", triage(JSON.stringify(REFUND))))).validation_id;
  for (const [path, body] of [
    [`/v1/reviews/${ids.approved}`, { action: "approve", qa_score: 90 }],
    [`/v1/reviews/${ids.edited}`, { action: "edit", text: GOOD.draft_reply }],
    [`/v1/reviews/${ids.rejected}`, { action: "reject", reason: "It blames the customer." }],
    [`/v1/reviews/${ids.escalated}`, { action: "escalate", team: "legal" }],
    [`/v1/labels/${ids.labelled_blind}`, { good: true }],
    [`/v1/checks/${ids.with_feedback}/feedback`, { qa_decision: "send", csat: 5 }],
  ])
    await must(fleet.post(path, body, lead));
  await must(fleet.call(`/v1/reviews/${ids.open}/false-alarms/0`, { method: "PUT", headers: lead }));
  await expect.poll(async () => (await fleet.store.outbox.sizes()).dead).toBe(1);
  return ids;
}

/** Leaves a good and a bad draft before each stage. The furthest go first, so that no later fleet takes them on. */
async function stopWork(env) {
  const redis = openRedis();
  const stopped = [];
  for (let count = OLD_STAGES.length - 1; count >= 0; count--) {
    const done = OLD_STAGES.slice(0, count);
    const fleet = await runOldRoles(env, ["gateway", ...done]);
    for (const [kind, draft] of Object.entries({ good: GOOD, bad: REFUND_PROMISE })) {
      const { check_id } = await must(fleet.post("/v1/checks?wait=0", { ...draft, ticket_id: `${kind}-${count}` }));
      const outcomes = async () =>
        (await redis.hkeys(`{${env.DRAFTGATE_PREFIX}}:record:${check_id}`)).filter((name) => name.startsWith("out:"));
      await expect.poll(outcomes).toHaveLength(count);
      stopped.push({ check_id, kind, done });
    }
    await fleet.stop();
  }
  const gateway = await runOldRoles(env, ["gateway"]);
  const request = triage(JSON.stringify(TRIAGE), { ticket_id: "stopped" });
  const { validation_id } = await must(gateway.post("/v1/validations?wait=0", request));
  await gateway.stop();
  return { checks: stopped, validation_id };
}

const kindsOf = (commands) => new Set(commands.map(([, key]) => key.split(":")[0]));

test("the frozen Redis has every kind of key that the first release stores", async () => {
  const receiver = await startReceiver((_, response) => response.writeHead(410).end());
  const env = fleetEnv({
    ...receiver.env,
    CRM_URL: receiver.url,
    DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(POLICY) }),
    DRAFTGATE_DEADLINE_MS: String(20 * DAY_MS),
  });
  addLoginsAndCertificate(env);
  const fleet = await runOldRoles(env, OLD_ROLES);
  await fleet.store.users.openSession(SESSION, await fleet.store.users.get("lead"), DAY_MS / 2);
  const lead = { authorization: `Bearer ${SESSION}` };
  const ids = await finishWork(fleet, lead);
  const keyed = [];
  for (const [path, request] of KEYED) keyed.push({ path, request, answer: await must(fleet.post(path, request)) });

  const answers = {};
  for (const path of [
    ...Object.values(ids).map((id) => `/v1/${id.startsWith("val_") ? "validations" : "checks"}/${id}`),
    `/v1/reviews/${ids.open}`,
    "/v1/reviews",
    "/v1/tickets/superseded",
    "/v1/deliveries/dead",
    "/v1/auto-send",
    "/v1/quality",
    "/v1/labels/next",
  ])
    answers[path] = await must(fleet.get(path, /checks|validations/.test(path) ? {} : lead));
  await fleet.stop();
  const printed = Object.fromEntries(
    ["user list", "deliveries list", "export", "export --format csv", "export --format cases"].map((line) => [
      line,
      commandOf("old", env, line.split(" ")).stdout,
    ]),
  );
  const stopped = await stopWork(env);
  const commands = await commandsFor(env);

  if (!existsSync(FIXTURE)) {
    const head = { frozen_at: new Date().toUTCString(), policy: POLICY, session: SESSION, ids, keyed, stopped };
    const lines = Object.entries({ ...head, answers, printed }).map(
      ([key, value]) => `"${key}": ${JSON.stringify(value)}`,
    );
    const written = commands.map((command) => JSON.stringify(command)).join(",\n");
    writeFileSync(FIXTURE, `{\n${lines.join(",\n")},\n"commands": [\n${written}\n]\n}\n`);
  }
  expect(kindsOf(JSON.parse(readFileSync(FIXTURE, "utf8")).commands)).toEqual(kindsOf(commands));
});
