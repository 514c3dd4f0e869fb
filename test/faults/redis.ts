import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, inject, onTestFinished } from "vitest";
import { freePort } from "../../scripts/find-redis.ts";
import { folderWith } from "../support/fleet.ts";
import { SHIPPED_REDIS } from "../support/own-redis.ts";

/** A Redis or a Sentinel that can be killed, paused and started again on the same data. */
async function mortal(settings, { password, tls, isSentinel }) {
  const port = await freePort();
  const listening = tls
    ? [
        "port 0",
        `tls-port ${port}`,
        `tls-cert-file ${tls.cert}`,
        `tls-key-file ${tls.key}`,
        `tls-ca-cert-file ${tls.cert}`,
        "tls-auth-clients no",
        "tls-replication yes",
      ]
    : [`port ${port}`];
  const cwd = folderWith({
    "redis.conf": [...settings, ...listening, "bind 127.0.0.1", `requirepass ${password}`].join("\n"),
  });
  const client = new Redis({
    port,
    host: "127.0.0.1",
    password,
    maxRetriesPerRequest: null,
    retryStrategy: () => 50,
    tls: tls && { ca: readFileSync(tls.cert) },
  }).on("error", () => {});
  let server = null;
  async function start() {
    server = spawn("redis-server", [join(cwd, "redis.conf"), ...(isSentinel ? ["--sentinel"] : [])], {
      cwd,
      env: inject("redisServerEnv"),
      stdio: "ignore",
    });
    await Promise.race([client.ping(), once(server, "error").then(([error]) => Promise.reject(error))]);
  }
  const kill = async () => server.kill("SIGKILL") && once(server, "exit");
  onTestFinished(async () => {
    client.disconnect();
    await kill();
  });
  await start();
  return { port, client, start, kill, signal: (name) => server.kill(name) };
}

/** One Redis with the shipped settings. */
export async function loneRedis() {
  const password = randomBytes(12).toString("hex");
  const redis = await mortal([`include ${SHIPPED_REDIS}`], { password });
  return { ...redis, env: { REDIS_URL: `redis://:${password}@127.0.0.1:${redis.port}` } };
}

/** Writes until Redis refuses, and gives the way to free the memory. */
export async function fill({ client }) {
  await client.config("SET", "maxmemory", /used_memory:(\d+)/.exec(await client.info("memory"))[1] * 1 + 4e6);
  // A script that has begun to write goes on, so this leaves Redis well past the limit.
  await client.eval("for _ = 1, 20 do redis.call('RPUSH', 'ballast', string.rep('x', 1e6)) end", 0);
  await expect(client.rpush("ballast", "x")).rejects.toThrow("OOM");
  return async () => {
    await client.del("ballast");
    await client.config("SET", "maxmemory", "1gb");
  };
}

function certificate() {
  const folder = folderWith();
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=redis -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });
  return { cert, key };
}

/** A primary, a replica and three Sentinels, with TLS and passwords. */
export async function watchedRedis() {
  const [password, sentinelPassword] = [randomBytes(12).toString("hex"), randomBytes(12).toString("hex")];
  const tls = certificate();
  const shared = [`include ${SHIPPED_REDIS}`, `masterauth ${password}`, "repl-diskless-sync-delay 0"];
  const primary = await mortal(shared, { password, tls });
  const replica = await mortal([...shared, `replicaof 127.0.0.1 ${primary.port}`], { password, tls });
  const poll = (read) => expect.poll(read, { timeout: 120_000 });
  await poll(() => replica.client.info("replication")).toContain("master_link_status:up");
  const watching = [
    `sentinel monitor gate 127.0.0.1 ${primary.port} 2`,
    `sentinel auth-pass gate ${password}`,
    "sentinel down-after-milliseconds gate 3000",
    "sentinel failover-timeout gate 10000",
  ];
  const sentinels = await Promise.all(
    [1, 2, 3].map(() => mortal(watching, { password: sentinelPassword, tls, isSentinel: true })),
  );
  for (const { client } of sentinels) await poll(() => client.info("sentinel")).toContain("slaves=1,sentinels=3");
  return {
    env: {
      REDIS_URL: `rediss://:${password}@gate`,
      REDIS_SENTINELS: sentinels.map(({ port }) => `127.0.0.1:${port}`).join(),
      REDIS_SENTINEL_PASSWORD: sentinelPassword,
      NODE_EXTRA_CA_CERTS: tls.cert,
    },
    /** Kills the primary, and brings it back once the replica has taken its place. */
    async failOver() {
      await primary.kill();
      for (const { client } of sentinels)
        await poll(() => client.info("sentinel")).toContain(`127.0.0.1:${replica.port}`);
      await primary.start();
      await poll(() => primary.client.info("replication")).toContain("role:slave");
    },
  };
}
