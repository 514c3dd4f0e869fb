import { randomBytes } from "node:crypto";
import { Redis } from "ioredis";
import { inject, onTestFinished } from "vitest";
import { spawnRedis } from "../../cli/local-redis.ts";
import { freePort } from "../../scripts/find-redis.ts";
import { folderWith } from "./fleet.ts";

export const SHIPPED_REDIS = new URL("../../config/redis/redis.conf", import.meta.url).pathname;

/** A Redis with the shipped settings and a password, for a test that changes or fills it. */
export async function ownRedis(...settings) {
  const [port, password] = [await freePort(), randomBytes(12).toString("hex")];
  const stop = await spawnRedis(
    ["--include", SHIPPED_REDIS, "--port", `${port}`, "--dir", folderWith(), "--requirepass", password, ...settings],
    inject("redisServerEnv"),
  );
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const client = new Redis(url).on("error", () => {});
  onTestFinished(async () => {
    client.disconnect();
    await stop();
  });
  return { url, password, client, stop, env: { REDIS_URL: url, PORT: "0" } };
}
