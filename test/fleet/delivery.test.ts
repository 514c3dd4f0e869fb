import { expect, test } from "vitest";
import { ROLES } from "../../shared/domain/topology.ts";
import { nextTryAt } from "../../workers/delivery/delivery.ts";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { fleetEnv, metric, openRedis, runCommand, runProcess, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { never } from "../support/provider.ts";
import { outboxIsEmpty, RUDE, signedIn, startReceiver } from "../support/review.ts";
import { sendJson, serve } from "../support/servers.ts";

async function delivering(handle, policy) {
  const receiver = await startReceiver(handle);
  const env = fleetEnv(receiver.env);
  return { env, receiver, fleet: await runRoles(env, { policy }), callback_url: `${receiver.url}/hook` };
}

/** Answers each request with the next of these, and then with 200. */
function inTurn(...answers) {
  return (_request, response) => {
    const [status = 200, body = {}, headers] = answers.shift() ?? [];
    sendJson(response, body, status, headers);
  };
}

test("a callback gets one signed event: the verdict, even after a repeat and a review", async () => {
  const { fleet, receiver, callback_url } = await delivering();
  const { check_id } = await fleet.check({ ...RUDE, callback_url });
  await fleet.check({ ...RUDE, callback_url });
  expect(await receiver.events(1)).toMatchObject([
    { type: "check.verdict", check_id, decision: "edit", safe_to_send: false },
  ]);
  await (await signedIn(fleet)).act(check_id, "approve");
  await outboxIsEmpty(fleet);
  expect(receiver.requests).toHaveLength(1);
});

test("a final callback waits through an escalation, and comes for every way in which an item closes", async () => {
  const { fleet, receiver, callback_url } = await delivering(undefined, { auto_send: { scored_by: ["builtin"] } });
  const anna = await signedIn(fleet);
  const final = { callback_url, callback_on: "final" };
  const [approved, told] = await Promise.all(
    ["a", "b", "c"].map((ticket_id) => fleet.check({ ...RUDE, ...final, ticket_id })),
  );
  const { validation_id } = (
    await fleet.post("/v1/validations", triage({ ...TRIAGE, intent: "refund_payment" }, final))
  ).body;
  await anna.act(approved.check_id, { action: "escalate", team: "legal" });
  await outboxIsEmpty(fleet);
  expect(receiver.requests).toEqual([]);

  await anna.act(approved.check_id, { action: "edit", text: GOOD.draft_reply });
  await anna.act(validation_id, "approve");
  await fleet.post(`/v1/checks/${told.check_id}/feedback`, { qa_score: 20 });
  await fleet.check({ ...GOOD, ...final, ticket_id: "c" });
  const events = await receiver.events(5);
  expect(
    events
      .map(({ type, review, safe_to_send, safe_to_act }) => `${type} ${review?.outcome} ${safe_to_send ?? safe_to_act}`)
      .sort(),
  ).toEqual([
    "check.reviewed approved true",
    "check.reviewed closed_by_feedback false",
    "check.reviewed superseded false",
    "check.verdict undefined true",
    "validation.reviewed approved true",
  ]);
});

test("a review callback comes when an item closes, and never for a draft that needs no person", async () => {
  const { fleet, receiver, callback_url } = await delivering(undefined, { auto_send: { scored_by: ["builtin"] } });
  const review = { callback_url, callback_on: "review" };
  expect((await fleet.check({ ...GOOD, ...review })).safe_to_send).toBe(true);
  const { check_id } = await fleet.check({ ...RUDE, ...review });
  await (await signedIn(fleet)).act(check_id, "reject");
  await outboxIsEmpty(fleet);
  expect(await receiver.events(1)).toMatchObject([{ type: "check.reviewed", check_id }]);
});

test("a URL off the allow-list is a 400 that does not repeat it, and nothing is stored", async () => {
  const { fleet, receiver } = await delivering();
  const other = await serve((_request, response) => response.end());
  const { host } = new URL(receiver.url);
  for (const callback_url of [
    `${other.url}/x`,
    `https://${host}/x`,
    `http://user@${host}/x`,
    `http://${host}@${new URL(other.url).host}/x`,
    "not a URL",
  ]) {
    const { status, body } = await fleet.post("/v1/checks", { ...GOOD, callback_url });
    expect([status, body.code, body.detail.includes("127.0.0.1")]).toEqual([400, "callback_not_allowed", false]);
  }
  expect(await metric(fleet, "draftgate_checks_total")).toBe(0);
});

test("an early callback to n8n is tried again under the same id, with safe_to_send worked out anew", async () => {
  const { fleet, receiver, callback_url } = await delivering(
    async (_request, response) => {
      if (receiver.requests.length > 1) return response.end();
      await fleet.store.controls.setStop({ by: "lena", at: new Date().toISOString(), reason: null });
      return sendJson(response, { message: 'The execution "7" is running already.' }, 409);
    },
    { auto_send: { scored_by: ["builtin"] } },
  );
  await fleet.check({ ...GOOD, callback_url });
  expect((await receiver.events(2)).map(({ safe_to_send }) => safe_to_send)).toEqual([true, false]);
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test.each(["already", "with error"])(
  "an n8n execution that has finished %s is not tried again, and its dead delivery can be replayed",
  async (how) => {
    const { env, fleet, receiver, callback_url } = await delivering(
      inTurn([409, { message: `The execution "7" has finished ${how}.` }]),
    );
    const { check_id } = await fleet.check({ ...GOOD, callback_url });
    await outboxIsEmpty(fleet);
    const id = `${check_id}-verdict-callback`;
    expect((await fleet.get("/v1/deliveries/dead")).body).toMatchObject({
      total: 1,
      deliveries: [{ id, attempts: 1, failure: expect.stringContaining("finished") }],
    });
    expect(await metric(fleet, "draftgate_deliveries", '"dead"')).toBe(1);
    expect((await runCommand(["deliveries", "list"], { env })).stdout).toContain(id);
    expect((await runCommand(["deliveries", "replay"], { env })).stdout).toBe("Put back in the outbox: 1.\n");
    await outboxIsEmpty(fleet);
    expect(receiver.requests.map(({ headers }) => headers["webhook-id"])).toEqual([id, id]);
    expect((await fleet.post("/v1/deliveries/replay", { id })).body).toEqual({ replayed: 0 });
  },
);

test("dead deliveries are dropped by id or with --all, and never for lack of an argument", async () => {
  const { env, fleet, callback_url } = await delivering((_request, response) => response.writeHead(410).end());
  const drop = (...args) => runCommand(["deliveries", "drop", ...args], { env });
  const { check_id } = await fleet.check({ ...GOOD, callback_url });
  for (const ticket_id of ["a", "b"]) await fleet.check({ ...GOOD, callback_url, ticket_id });
  await outboxIsEmpty(fleet);
  expect(await drop()).toMatchObject({ status: 2, stderr: expect.stringContaining("--all") });
  expect((await drop(`${check_id}-verdict-callback`)).stdout).toBe("Dropped: 1.\n");
  expect((await drop("--all")).stdout).toBe("Dropped: 2.\n");
  expect(await metric(fleet, "draftgate_deliveries", '"dead"')).toBe(0);
});

test("a redirect is not followed, and ends as a dead delivery when its time is up", async () => {
  const { fleet, receiver, callback_url } = await delivering(
    (_request, response) => response.writeHead(307, { location: "/moved" }).end(),
    { delivery: { retry_hours: 0 } },
  );
  await fleet.check({ ...GOOD, callback_url });
  await outboxIsEmpty(fleet);
  expect(receiver.requests.map(({ url }) => url)).toEqual(["/hook"]);
  expect((await fleet.store.outbox.dead(0, 10)).deliveries).toMatchObject([{ failure: "The receiver answered 307." }]);
});

test.each([
  ["Retry-After", [503, {}, { "retry-after": "600" }]],
  ["Telegram's retry_after", [429, { parameters: { retry_after: 600 } }]],
])("%s puts the next try off", async (_, answer) => {
  const { env, fleet, callback_url } = await delivering(inTurn(answer));
  await fleet.check({ ...GOOD, callback_url });
  await expect.poll(() => metric(fleet, "draftgate_delivery_attempts_total", '"retried"'), { timeout: 20_000 }).toBe(1);
  const [, due] = await openRedis().zrange(`{${env.DRAFTGATE_PREFIX}}:outbox`, 0, 0, "WITHSCORES");
  expect(Number(due) - Date.now()).toBeGreaterThan(500_000);
});

test("tries begin within 2 s, spread out, and go on for a day", () => {
  const timesOf = () => {
    const times = [0];
    for (let at = 0; at !== undefined; times.push(at))
      at = nextTryAt({ since: 0, attempts: times.length - 1 }, { failure: "down" }, 24, at);
    return times.slice(0, -1);
  };
  const times = timesOf();
  expect(times[1]).toBeLessThanOrEqual(1000);
  expect(times.at(-1)).toBe(24 * 3_600_000);
  expect(times.length).toBeLessThan(65);
  expect(timesOf()).not.toEqual(times);
});

test("a receiver that hangs holds up no check and no other delivery", async () => {
  const { fleet, receiver, callback_url } = await delivering(({ url }, response) =>
    url === "/hook" ? never() : response.end(),
  );
  await fleet.check({ ...GOOD, callback_url });
  await fleet.check({ ...GOOD, callback_url: `${callback_url}/quick` });
  await expect
    .poll(() => metric(fleet, "draftgate_delivery_attempts_total", '"delivered"'), { timeout: 20_000 })
    .toBe(1);
  expect(await metric(fleet, "draftgate_stage_run_seconds_count", '"router"')).toBe(2);
  await receiver.events(2);
  receiver.close();
});

test("a delivery waits in the outbox for its worker, and its URL reaches no log, page or export", async () => {
  const receiver = await startReceiver(inTurn([500]));
  const env = fleetEnv(receiver.env);
  const token = madeUp("sha256");
  const fleet = await runRoles(env, { roles: ROLES.filter((role) => role !== "delivery") });
  const verdict = await fleet.check({ ...GOOD, callback_url: `${receiver.url}/wait?signature=${token}` });
  const courier = await runProcess(env, "worker", "delivery");
  await outboxIsEmpty(fleet);
  expect(receiver.requests.map(({ url }) => url)).toEqual(Array(2).fill(`/wait?signature=${token}`));
  const details = await (await signedIn(fleet)).send("GET", `/v1/reviews/${verdict.check_id}`);
  expect(courier.log.join()).toContain("answered 500");
  expect(JSON.stringify([courier.log, verdict, details.raw, await runCommand(["export"], { env })])).not.toMatch(
    new RegExp(`${token}|/wait`),
  );
});

test("destinations hear of their decisions and teams, and a ticket's id stays text in a chat", async () => {
  const receiver = await startReceiver();
  const [token, header] = [madeUp("telegram"), madeUp("token")];
  const destinations = [
    {
      name: "crm",
      kind: "webhook",
      url: `${receiver.url}/crm`,
      decisions: ["block"],
      headers_from_env: { "X-Key": "CRM_KEY" },
    },
    { name: "billing", kind: "slack", url_env: "SLACK_URL", decisions: ["escalate"], teams: ["billing"] },
    {
      name: "legal",
      kind: "telegram",
      url: receiver.url,
      token_env: "BOT",
      chat_id: -100,
      teams: ["legal"],
      language: "ru",
    },
  ];
  const env = fleetEnv({ ...receiver.env, SLACK_URL: `${receiver.url}/slack`, BOT: token, CRM_KEY: header });
  const fleet = await runRoles(env, { policy: { delivery: { public_url: "https://gate.example/", destinations } } });
  const anna = await signedIn(fleet);
  await fleet.check(GOOD);
  const { check_id } = await fleet.check({
    ...REFUND_PROMISE,
    ticket_id: "<!channel> `a`&</code>",
    customer_message: "С меня списали деньги дважды за один заказ!",
  });
  await outboxIsEmpty(fleet);
  await anna.act(check_id, { action: "escalate", team: "legal" });
  await outboxIsEmpty(fleet);
  await anna.act(check_id, "reject");
  await outboxIsEmpty(fleet);

  const at = (path) => receiver.requests.filter(({ url }) => url === path).map(({ text }) => JSON.parse(text));
  const [link, ticket] = [`https://gate.example/review/items/${check_id}`, "&lt;!channel&gt; a &amp;&lt;/code&gt;"];
  expect(at("/crm").map(({ type }) => type)).toEqual(["check.verdict", "check.reviewed"]);
  expect(receiver.requests.find(({ url }) => url === "/crm").headers).toMatchObject({
    "x-key": header,
    "webhook-signature": expect.stringMatching(/^v1,/),
  });
  expect(at("/slack").map(({ text }) => text.split("\n"))).toEqual([
    [
      expect.stringMatching(/^Block · Billing/),
      `Ticket \`${ticket}\``,
      expect.stringContaining("Unconfirmed refund"),
      `<${link}|Open in Draftgate>`,
    ],
  ]);
  expect(at(`/bot${token}/sendMessage`)).toMatchObject([
    { chat_id: "-100", parse_mode: "HTML", text: expect.stringContaining(`Тикет <code>${ticket}</code>`) },
  ]);
});
