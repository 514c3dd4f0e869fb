// The built fleet on a real Redis: what a check takes to store, and how fast a full queue opens.

import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { startFleet } from "../../cli/fleet.ts";
import { INSTALL_HINT } from "../../cli/local-redis.ts";
import { scratchRedis } from "../../scripts/find-redis.ts";
import { erasePrefix } from "../../shared/adapters/redis/erase.ts";
import { ROLES } from "../../shared/domain/topology.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { createLogger } from "../../shared/runtime/telemetry/logger.ts";
import { accountFor, newToken } from "../../workers/console/logins.ts";
import { readCases } from "../support/cases.ts";
import { percentile, report } from "./measure.ts";

const ITEMS = 10_000;
const CHECKS_A_DAY = 100_000;

const redis = await scratchRedis();
if (!redis) throw new Error(`The benchmark needs Redis. ${INSTALL_HINT}`);
const prefix = `draftgate-bench-${randomUUID()}`;
const config = loadConfig({ env: { DRAFTGATE_PREFIX: prefix, PORT: "0" } });
const fleet = await startFleet(ROLES, config, redis.address, createLogger("silent"));
const client = new Redis(redis.address);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function bytesOf(pattern) {
  const keys = new Set((await client.scanStream({ match: `{${prefix}}:${pattern}`, count: 1000 }).toArray()).flat());
  return sum(await Promise.all([...keys].map((key) => client.memory("USAGE", key, "SAMPLES", 0))));
}

async function checkAll(requests) {
  const ids = [];
  for (let from = 0; from < requests.length; from += 25) {
    const part = requests.slice(from, from + 25).map(async (request) => {
      const options = {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(request),
      };
      return (await (await fetch(`${fleet.url}/v1/checks?wait=90`, options)).json()).check_id;
    });
    ids.push(...(await Promise.all(part)));
  }
  return ids;
}

async function measureStorage() {
  const requests = ["replies", "more-replies"]
    .flatMap(readCases)
    .map(({ request }, i) => ({ ...request, ticket_id: `ticket_${i}`, idempotency_key: `draft_${i}` }));
  const ids = await checkAll(requests);
  const perCheck = async (...patterns) => sum(await Promise.all(patterns.map(bytesOf))) / ids.length;
  const [texts, audit] = [await perCheck("record:*", "key:*"), await perCheck("audit:*", "ticket:*", "log")];
  const days = config.policy.retention_days;
  report(`Mean of ${ids.length} requests`, Buffer.byteLength(JSON.stringify(requests)) / ids.length, "bytes");
  report("Stored for a check: texts, verdict and idempotency key", texts, "bytes");
  report("  audit record and indexes", audit, "bytes");
  report("  review item, while it is open", await perCheck("items", "queue:*"), "bytes");
  const total = CHECKS_A_DAY * (texts * days.texts + audit * days.audit);
  report(`  Redis at ${CHECKS_A_DAY} checks a day, with the default retention`, total / 1e9, "GB");
  return ids;
}

/** Finishes copies of real checks straight in the store, which takes less time than checking each. */
async function fillQueue(ids) {
  const { records, items } = fleet.store;
  const models = (await Promise.all(ids.map(records.readRecord))).filter((record) => record?.item?.queues[0] === "qa");
  async function copy(i) {
    const { result, stored, item } = models[i % models.length];
    const [id, ticket_id, now] = [`chk_${randomUUID().replaceAll("-", "")}`, `copy_${i}`, Date.now()];
    await records.claim(
      { id, input_hash: id, policy_version: "bench", received_at: now, deadline_at: now + 60_000 },
      { key: id, ticket_id, policy: () => "{}" },
    );
    const followUp = { item: { ...item, id, ticket_id }, onFinish: [], onClose: [] };
    await records.finish(id, { result: { ...result, check_id: id }, stored, audit: result.audit, followUp });
  }
  for (let from = models.length; from < ITEMS; from += 50)
    await Promise.all(Array.from({ length: Math.min(50, ITEMS - from) }, (_, i) => copy(from + i)));
  return items.list({ queue: "qa", offset: 0, limit: 1 });
}

async function measurePages({ total, items: [first] }) {
  const account = await accountFor({ name: "bench", role: "reviewer" }, newToken());
  const token = newToken();
  await fleet.store.users.put(account);
  await fleet.store.users.openSession(token, account, 600_000);
  async function median(path) {
    const times = [];
    for (let round = 0; round < 21; round++) {
      const started = performance.now();
      const headers = { cookie: `draftgate_session=${token}` };
      const response = await fetch(`${fleet.url}/review${path}`, { headers, redirect: "manual" });
      if (!(await response.text()).includes("chk_")) throw new Error(`${path} shows no item (${response.status}).`);
      times.push(performance.now() - started);
    }
    return percentile(times, 0.5);
  }
  report(`A queue of ${total} items: the first page, median`, await median("?queue=qa"), "ms", 300);
  report("  the last page", await median(`?queue=qa&offset=${total - 50}`), "ms", 300);
  report("  filtered by risk tier", await median("?queue=qa&tier=high"), "ms", 300);
  report("  searched by ticket", await median("?ticket=copy_9999"), "ms", 300);
  report("  one item", await median(`/items/${first.id}?queue=qa`), "ms", 300);
}

try {
  await measurePages(await fillQueue(await measureStorage()));
} finally {
  await fleet.stop();
  client.disconnect();
  await erasePrefix(redis.address, prefix);
  await redis.stop();
}
