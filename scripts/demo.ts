// `npm run demo`: sends the example drafts through the real queues, and prints their verdicts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startFleet } from "../cli/fleet.ts";
import { INSTALL_HINT } from "../cli/local-redis.ts";
import { printable } from "../cli/output/printable.ts";
import { showVerdict } from "../cli/output/results.ts";
import { erasePrefix } from "../shared/adapters/redis/erase.ts";
import { ROLES } from "../shared/domain/topology.ts";
import { loadConfig } from "../shared/policy/config.ts";
import { SHIPPED_CONFIG } from "../shared/policy/files.ts";
import { createLogger } from "../shared/runtime/telemetry/logger.ts";
import { type CheckRequest, createGate, type Verdict } from "../workers/index.ts";
import { scratchRedis } from "./find-redis.ts";
import { startRecordedModel } from "./recorded-model.ts";

type Check = (request: CheckRequest) => Promise<Verdict>;
type Reply = { draft_reply: string; answer: unknown };

const examples: CheckRequest[] = readFileSync(join(SHIPPED_CONFIG, "examples/drafts.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** A full-length ticket with a good reply and its bad twin, and what a strong model answered when it was asked about each. */
const pair: { ticket: object; good: Reply; bad: Reply } = JSON.parse(
  readFileSync(new URL("demo-pair.json", import.meta.url), "utf8"),
);

async function show(requests: CheckRequest[], check: Check): Promise<void> {
  for (const request of requests) {
    console.log(`Customer: ${printable(request.customer_message ?? "")}\nDraft:    ${printable(request.draft_reply)}`);
    console.log(`${showVerdict(await check(request), request.ticket_id ?? "")}\n`);
  }
}

/** Checks the requests in a fleet of its own, and erases its keys afterwards. Gives false when Redis did not answer. */
async function throughQueues(
  requests: CheckRequest[],
  settings: object,
  address: string,
  how: string,
): Promise<boolean> {
  const env = { ...settings, PORT: "0", DRAFTGATE_PREFIX: `draftgate-demo-${process.pid}` };
  const fleet = await startFleet(ROLES, loadConfig({ env }), address, createLogger("silent"));
  const isReady = (await fetch(`${fleet.url}/readyz`)).ok;
  if (isReady) {
    console.log(`Six BullMQ workers are running on Redis (${how}).\n`);
    const post = (body: string): Promise<Response> =>
      fetch(`${fleet.url}/v1/checks`, { method: "POST", headers: { "content-type": "application/json" }, body });
    await show(requests, async (request) => (await post(JSON.stringify(request))).json() as Promise<Verdict>);
  }
  await fleet.stop();
  if (isReady) await erasePrefix(address, env.DRAFTGATE_PREFIX);
  return isReady;
}

const redis = await scratchRedis();

async function run(title: string, requests: CheckRequest[], env: Record<string, string>): Promise<void> {
  console.log(`== ${title}\n`);
  if (redis && (await throughQueues(requests, env, redis.address, redis.how))) return;
  console.log(`No Redis could be reached, so the same stages run in this process, with no queues. ${INSTALL_HINT}\n`);
  await show(requests, createGate({ env }).check);
}

const model = await startRecordedModel([pair.good.answer, pair.bad.answer]);
try {
  await run("Short drafts, with no model", examples, {});
  await run(
    "A full-length ticket: a good reply, then its twin with one fault. The model's answers are recorded ones.",
    (["good", "bad"] as const).map((kind) => ({
      ...pair.ticket,
      ticket_id: `${kind}_reply`,
      draft_reply: pair[kind].draft_reply,
    })),
    model.env,
  );
} finally {
  model.stop();
  await redis?.stop();
}
console.log("Next: `npm start` keeps the fleet up, and `npx draftgate check FILE` checks your own drafts.");
process.exit();
