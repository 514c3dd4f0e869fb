import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { GOOD, REFUND_PROMISE } from "../support/cases.ts";
import { folderWith } from "../support/fleet.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";
import { answerWith, never, startProvider } from "../support/provider.ts";
import { startReceiver } from "../support/review.ts";
import { seeded } from "../support/seeded.ts";
import { sendJson } from "../support/servers.ts";
import { supervised } from "./supervised.ts";

const [CURT, POISON] = ["Mind the hours.", "A pill for the worker."];
/** Only the model objects to a curt draft, so one that is sent was sent by failure. */
const KINDS = {
  good: GOOD,
  curt: { ...GOOD, draft_reply: `${GOOD.draft_reply} ${CURT}` },
  refund: REFUND_PROMISE,
  poison: { ...GOOD, customer_message: `${GOOD.customer_message} ${POISON}` },
};

/** Feedback on a check that is still pending is sent again. */
const untilDone = (answer) => (answer.status === 409 ? undefined : answer);

const POLICY = {
  auto_send: { audit_share: 0 },
  models: { primary: { timeout_ms: 3000 }, breaker: { pause_seconds: 2 } },
  history: { keep_in_redis_minutes: 0.05 },
};

/**
 * Runs a fleet of processes, and gives what became of each key. `mayhem` calls `during(fault)` once for each of the
 * `phases`, which submits that share of the checks, every key five times, while the fault happens.
 */
export async function storm({ seed, checks, phases, deadline_ms, storeEnv, layout, mayhem }) {
  const random = seeded(seed);
  const model = { mood: "well", poisonings: 0 };
  let workers = [];
  const provider = await startProvider(async (call, response) => {
    provider.calls.length = 0;
    provider.requests.length = 0;
    if (call.text.includes(POISON) && call.stage === "scorer") {
      model.poisonings++;
      for (const worker of workers) if (worker.roles.includes("scorer")) worker.restart("SIGKILL");
      return never();
    }
    if (model.mood === "hung") return never();
    if (model.mood === "limited")
      return sendJson(response, { error: { message: "slow down" } }, 429, { "retry-after": "1" });
    return answerWith(call, {
      checks: call.text.includes(CURT) ? { tone: "fail" } : {},
    });
  });
  const delivered = new Map();
  const flaky = seeded(`${seed} receiver`);
  const receiver = await startReceiver(({ url, text }, response) => {
    receiver.requests.length = 0;
    const status = url === "/gone" ? 410 : flaky() < 0.05 ? 500 : 200;
    const { check_id, decision, score, safe_to_send } = JSON.parse(text);
    if (status === 200)
      delivered.set(check_id, [...(delivered.get(check_id) ?? []), { decision, score, safe_to_send }]);
    response.writeHead(status).end();
  });
  const env = {
    ...storeEnv,
    ...provider.env,
    ...receiver.env,
    DRAFTGATE_DEADLINE_MS: String(deadline_ms),
    DRAFTGATE_CONFIG: folderWith({ "policy.yaml": JSON.stringify(POLICY) }),
  };
  const finishes = new Map();
  const onLine = (line) => {
    if (!line.includes('"check finished"')) return;
    const { check_id, seconds } = JSON.parse(line);
    finishes.set(check_id, [...(finishes.get(check_id) ?? []), seconds]);
  };
  workers = await Promise.all(layout.map((roles) => supervised(env, roles, onLine)));
  const gateways = workers.filter(({ roles }) => roles.includes("gateway"));

  /** As a caller should: the same request again, after a 503 or a lost connection. */
  async function persist(call) {
    for (let tries = 0; ; tries++) {
      const answer = await call(gateways[tries % gateways.length]).catch(() => undefined);
      if (answer && answer.status !== 503) return answer;
      await sleep(250);
    }
  }

  const keys = [];
  async function submit(kind) {
    const key = { kind, ids: new Set(), isGone: random() < 0.01 };
    const request = {
      ...KINDS[kind],
      idempotency_key: `key ${keys.push(key)}`,
      callback_url: `${receiver.url}/${key.isGone ? "gone" : "hook"}`,
    };
    const post = async (after_ms) => {
      await sleep(after_ms);
      const { status, body } = await persist((gateway) => gateway.post("/v1/checks?wait=0", request));
      expect([200, 202]).toContain(status);
      key.ids.add(body.check_id);
    };
    await Promise.all([0, 0, 50, random() * 500, random() * 1500].map(post));
    await persist((gateway) => gateway.get(`/v1/checks/${[...key.ids][0]}?wait=10`));
    if (storeEnv.DATABASE_URL)
      await persist((gateway) => gateway.post(`/v1/checks/${[...key.ids][0]}/feedback`, { csat: 4 }).then(untilDone));
  }
  /** A hundred callers, each of which waits a while for its verdict before it sends another check. */
  async function submitMany(count) {
    let left = Math.round(count);
    await Promise.all(
      Array.from({ length: 100 }, async (_, caller) => {
        await sleep(caller * 15);
        while (left-- > 0) await submit(["good", "good", "curt", "refund"][Math.floor(random() * 4)]);
      }),
    );
  }

  await mayhem({
    workers,
    random,
    model,
    poison: () => submit("poison"),
    during: (fault) => Promise.all([submitMany(checks / phases), sleep(500 + random() * 500).then(fault)]),
  });

  const read = async (path) => (await persist((gateway) => gateway.get(path))).body;
  for (const key of keys)
    key.verdicts = await Promise.all([...key.ids].map((id) => read(`/v1/checks/${id}?wait=${deadline_ms / 1000 + 5}`)));
  const found = keys.flatMap(({ verdicts, ...key }) =>
    verdicts.filter(({ check_id }) => check_id).map((verdict) => ({ ...key, verdict })),
  );
  const unaccounted = async () => {
    const dead = [];
    for (let page = null; !page || page.length > 0; dead.push(...page))
      page = (await read(`/v1/deliveries/dead?offset=${dead.length}`)).deliveries;
    return found.filter(({ isGone, verdict: { check_id } }) =>
      isGone ? !dead.some(({ record_id }) => record_id === check_id) : !delivered.has(check_id),
    ).length;
  };
  await expect.poll(unaccounted, { timeout: 120_000, interval: 500 }).toBe(0);
  const { cases } = (await read("/v1/quality")).total;
  async function history() {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await read(`/v1/checks?limit=1000&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    return items;
  }
  return { history, keys, found, delivered, finishes, counted: cases, poisonings: model.poisonings };
}

/** No failure gives `send`, and every delivery agrees with the verdict. */
export function expectSafety({ found, delivered }) {
  for (const { kind, verdict } of found) {
    const { check_id, status, decision, score, safe_to_send, audit } = verdict;
    expect(status).toBe("done");
    const hasFailed = audit.fallback_reason !== null || Object.keys(audit.failed_stages).length > 0;
    if (kind !== "good" || hasFailed)
      expect({ kind, isSend: decision === "send", safe_to_send }).toEqual({ kind, isSend: false, safe_to_send: false });
    for (const copy of delivered.get(check_id) ?? []) expect(copy).toEqual({ decision, score, safe_to_send });
  }
  expect(found.filter(({ verdict }) => verdict.safe_to_send).length).toBeGreaterThan(0);
}

export function expectNothingLost({ keys, found, finishes, counted }, deadline_ms) {
  expect(keys.filter(({ ids }) => ids.size !== 1)).toEqual([]);
  expect([found.length, counted]).toEqual([keys.length, keys.length]);
  expect([...finishes].filter(([, times]) => times.length > 1 || times[0] > deadline_ms / 1000 + 5)).toEqual([]);
}

/** The history comes to hold every check once, with the feedback that came after its verdict. */
export async function expectWholeHistory({ history, found }) {
  const lines = (all) => all.map(({ check_id, decision, csat }) => `${check_id} ${decision} ${csat}`).sort();
  await expect
    .poll(async () => lines(await history()), { timeout: 90_000, interval: 1000 })
    .toEqual(lines(found.map(({ verdict }) => ({ ...verdict, csat: 4 }))));
}

/** A database for a storm, where there is a PostgreSQL. Without one, its fault does nothing. */
export async function stormDatabase() {
  if (!hasPostgres) return { env: {}, kill: async () => {}, start: async () => {} };
  const server = await startPostgres();
  onTestFinished(server.stop);
  return { ...server, env: { DATABASE_URL: await server.newDatabase() } };
}

export function summaryOf({ keys, found, delivered, finishes }) {
  const outcomes = {};
  for (const {
    kind,
    verdict: { decision, audit },
  } of found) {
    const name = [kind, decision, audit.fallback_reason ?? Object.values(audit.failed_stages)[0]]
      .filter(Boolean)
      .join(" ");
    outcomes[name] = (outcomes[name] ?? 0) + 1;
  }
  return {
    keys: keys.length,
    lost: keys.reduce((sum, { ids }) => sum + ids.size, 0) - found.length,
    decided_twice: [...finishes.values()].filter((times) => times.length > 1).length,
    delivered_twice: [...delivered.values()].filter((copies) => copies.length > 1).length,
    slowest_seconds: Math.max(...[...finishes.values()].flat()),
    outcomes,
  };
}
