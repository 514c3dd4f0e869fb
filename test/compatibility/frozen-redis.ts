// Copies a fleet's keys out of Redis and back in.
import { WEEK_MS } from "../../shared/basics/time.ts";
import { openRedis } from "../support/fleet.ts";

const scoresFirst = (flat) => flat.map((_, i) => flat[i % 2 ? i - 1 : i + 1]);

const WRITES = {
  string: async (redis, key) => ["set", await redis.get(key)],
  hash: async (redis, key) => ["hset", await redis.hgetall(key)],
  list: async (redis, key) => ["rpush", ...(await redis.lrange(key, 0, -1))],
  set: async (redis, key) => ["sadd", ...(await redis.smembers(key))],
  zset: async (redis, key) => ["zadd", ...scoresFirst(await redis.zrange(key, 0, -1, "WITHSCORES"))],
};

/** The commands that would write every key again, with its time to live. BullMQ's streams of events are left out. */
export async function commandsFor({ DRAFTGATE_PREFIX }) {
  const redis = openRedis();
  const prefix = `{${DRAFTGATE_PREFIX}}:`;
  const commands = [];
  for (const key of (await redis.keys(`${prefix}*`)).sort()) {
    const write = WRITES[await redis.type(key)];
    if (!write) continue;
    const [command, ...values] = await write(redis, key);
    const [name, ttl] = [key.slice(prefix.length), await redis.pttl(key)];
    commands.push([command, name, ...values], ...(ttl > 0 ? [["pexpire", name, ttl]] : []));
  }
  return commands;
}

export async function writeAll(commands, { DRAFTGATE_PREFIX }) {
  const redis = openRedis();
  await Promise.all(
    commands.map(([command, key, ...values]) => redis[command](`{${DRAFTGATE_PREFIX}}:${key}`, ...values)),
  );
}

/**
 * Moves every time and date in a fixture's text forward by whole weeks, so that it is under a week old. Otherwise its
 * deadlines, its certificate and its dead delivery would run out as the fixture ages.
 */
export function madeRecent(text, frozenAt) {
  const shift = Math.max(0, Math.floor((Date.now() - frozenAt) / WEEK_MS)) * WEEK_MS;
  return text
    .replace(/\b1[78]\d{11}\b/g, (ms) => Number(ms) + shift)
    .replace(/20\d\d-\d\d-\d\d/g, (day) => new Date(Date.parse(day) + shift).toISOString().slice(0, 10));
}
