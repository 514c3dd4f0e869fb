import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { spawnRedis } from "../../cli/local-redis.ts";
import { findRedisServer, freePort } from "../../scripts/find-redis.ts";
import { callOf, completion, goodAnswer } from "../support/answers.ts";
import { readCases } from "../support/cases.ts";
import { startProcess } from "../support/process.ts";

const SHIPPED_REDIS = new URL("../../config/redis/redis.conf", import.meta.url).pathname;

const cases = ["replies", "more-replies"].flatMap(readCases).map(({ request: { ticket_id: _, ...rest } }) => rest);
let sent = 0;

/** The shipped eval cases in turn, each under a new key. */
export const nextCase = () => ({ ...cases[sent % cases.length], idempotency_key: `bench ${sent++}` });

export async function post(url, body) {
  const call = request(url, { method: "POST", headers: { "content-type": "application/json" } }).end(
    JSON.stringify(body),
  );
  const [response] = await once(call, "response");
  const answer = await json(response);
  if (response.statusCode > 202) throw new Error(answer.detail);
  return answer;
}

/** Runs a benchmark with a Redis of its own, and stops all that it started. */
export async function withRig(settings, work) {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), "draftgate-bench-"))];
  const stopRedis = await spawnRedis(
    ["--include", SHIPPED_REDIS, "--port", `${port}`, "--dir", folder, "--appendfsync", "everysec", ...settings],
    findRedisServer()?.env,
  );
  const REDIS_URL = `redis://127.0.0.1:${port}`;
  const redis = new Redis(REDIS_URL);
  const stops = [];
  const rig = {
    redis,
    REDIS_URL,
    onEnd: (stop) => stops.push(stop),
    redisCpuSeconds: async () =>
      [...(await redis.info("cpu")).matchAll(/used_cpu_(?:sys|user)(?:_children)?:([\d.]+)/g)].reduce(
        (sum, [, seconds]) => sum + Number(seconds),
        0,
      ),
    async start(roles, env = {}) {
      const { started, kill } = startProcess(
        { REDIS_URL, PORT: "0", NODE_OPTIONS: process.env.FLEET_NODE_OPTIONS, ...env },
        ["worker", ...roles],
      );
      const stop = () => kill("SIGTERM");
      stops.push(stop);
      const url = await started;
      const metric = async (name) =>
        Number(new RegExp(`^${name} (.+)$`, "m").exec(await (await fetch(`${url}/metrics`)).text())[1]);
      return { url, stop, metric, cpuSeconds: () => metric("process_cpu_seconds_total") };
    },
  };
  try {
    await work(rig);
  } finally {
    await Promise.all(stops.map((stop) => stop()));
    redis.disconnect();
    await stopRedis();
    rmSync(folder, { recursive: true });
  }
}

/** A stand-in for a model: it waits, and finds nothing wrong. Gives the fleet's environment for it. */
export async function slowModel(rig, delay_ms) {
  const server = createServer(async (incoming, response) => {
    const delay = sleep(delay_ms);
    const reply = JSON.stringify(completion(JSON.stringify(goodAnswer(callOf(await text(incoming))))));
    await delay;
    response.writeHead(200, { "content-type": "application/json" }).end(reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  rig.onEnd(() => server.close().closeAllConnections());
  return { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, DRAFTGATE_MODEL: "gpt-4o-mini" };
}
