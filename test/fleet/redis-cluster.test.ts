import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { spawnRedis } from "../../cli/local-redis.ts";
import { findRedisServer, freePort } from "../../scripts/find-redis.ts";
import { GOOD } from "../support/cases.ts";
import { folderWith, runCommand, runProcess } from "../support/fleet.ts";

async function startNode() {
  const [port, bus] = [await freePort(), await freePort()];
  const settings = `--port ${port} --bind 127.0.0.1 --cluster-enabled yes --cluster-port ${bus}`.split(" ");
  onTestFinished(await spawnRedis([...settings, "--dir", folderWith()], findRedisServer()?.env));
  const redis = new Redis(port).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return { port, bus, redis, env: { REDIS_URL: `redis://127.0.0.1:${port}`, PORT: "0" } };
}

test("in a Redis Cluster, the node that owns the slot warns, and another is not ready and says why", async () => {
  const [owner, other] = [await startNode(), await startNode()];
  await owner.redis.cluster("ADDSLOTSRANGE", 0, 16_383);
  await other.redis.cluster("MEET", "127.0.0.1", owner.port, owner.bus);
  for (const { redis } of [owner, other])
    await expect.poll(() => redis.cluster("INFO"), { timeout: 20_000 }).toContain("cluster_state:ok");

  const working = await runProcess(owner.env, "up");
  expect((await working.check(GOOD)).decision).toBe("send");
  expect(JSON.stringify(working.log)).toContain("node of a Redis Cluster");

  const { status, body } = await (await runProcess(other.env, "up")).get("/readyz");
  expect([status, body.detail]).toEqual([503, expect.stringContaining("does not serve the slot")]);
  expect((await runCommand(["doctor"], { env: other.env })).stdout).toContain("does not serve the slot");
}, 60_000);
