import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { Redis } from "ioredis";
import { inject, onTestFinished } from "vitest";
import { startFleet } from "../../cli/fleet.ts";
import { openHistory } from "../../cli/open-history.ts";
import { erasePrefix } from "../../shared/adapters/redis/erase.ts";
import { once as onlyOnce } from "../../shared/basics/once.ts";
import { ROLES } from "../../shared/domain/topology.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { createLogger } from "../../shared/runtime/telemetry/logger.ts";
import { BIN, childEnv, startProcess } from "./process.ts";

/** A temporary folder with the given files. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "draftgate-test-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The environment of a fleet with a key prefix of its own, which is erased after the test. */
export function fleetEnv(more = {}) {
  const env = {
    REDIS_URL: inject("redisUrl"),
    DRAFTGATE_PREFIX: `draftgate-test-${randomUUID()}`,
    PORT: "0",
    DRAFTGATE_DATA: folderWith(),
    ...more,
  };
  onTestFinished(() => erasePrefix(inject("redisUrl"), env.DRAFTGATE_PREFIX));
  return env;
}

export function clientFor(url) {
  async function call(path, options) {
    const response = await fetch(url + path, options);
    const raw = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      raw,
      body: /json/.test(response.headers.get("content-type")) ? JSON.parse(raw) : undefined,
    };
  }
  const post = (path, body, headers = {}) =>
    call(path, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  return {
    url,
    call,
    post,
    get: (path, headers) => call(path, { headers }),
    check: async (request) => (await post("/v1/checks", request)).body,
  };
}

/** Roles in this process, on real Redis and real HTTP. With `embedded` they keep a history as `up` does. */
export async function runRoles(env, { roles = ROLES, policy, embedded = false } = {}) {
  const config = loadConfig({ env, policy });
  const history = await openHistory(config, embedded ? "always" : "never");
  const fleet = await startFleet(roles, config, env.REDIS_URL, createLogger("silent"), history);
  const stop = onlyOnce(fleet.stop);
  onTestFinished(stop);
  return { ...clientFor(fleet.url), store: fleet.store, history, stop };
}

/** The built command in a process of its own, once it has said that it started. */
export async function runProcess(env, ...args) {
  const log = [];
  const { started, kill } = startProcess(env, args, (line) => log.push(line));
  onTestFinished(() => kill("SIGKILL"));
  return { ...clientFor(await started), log, kill };
}

/** The built command, run to its end. */
export async function runCommand(args, { env = {}, input = "" } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], { env: childEnv(env) });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return {
    status,
    stdout,
    stderr,
    lines: args.includes("--json")
      ? stdout
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [],
  };
}

export function openRedis() {
  const redis = new Redis(inject("redisUrl"), { maxRetriesPerRequest: null });
  onTestFinished(() => redis.disconnect());
  return redis;
}

/** Every key of a fleet, with its content as text and its time to live. */
export async function dump({ DRAFTGATE_PREFIX }) {
  const redis = openRedis();
  const read = {
    string: ["get"],
    hash: ["hgetall"],
    list: ["lrange", 0, -1],
    set: ["smembers"],
    zset: ["zrange", 0, -1],
    stream: ["xrange", "-", "+"],
    none: ["get"],
  };
  const keys = (await redis.scanStream({ match: `{${DRAFTGATE_PREFIX}}:*`, count: 1000 }).toArray()).flat();
  return Promise.all(
    keys.map(async (key) => {
      const [command, ...rest] = read[await redis.type(key)];
      return {
        key: key.slice(DRAFTGATE_PREFIX.length + 3),
        text: JSON.stringify(await redis[command](key, ...rest)),
        ttl: await redis.ttl(key),
      };
    }),
  );
}

/** The sum of a metric's series whose labels hold the given text. */
export async function metric(client, name, labels = "") {
  const lines = (await client.get("/metrics")).raw
    .split("\n")
    .filter((line) => line.split(/[{ ]/)[0] === name && line.includes(labels));
  return lines.length > 0 ? lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0) : undefined;
}
