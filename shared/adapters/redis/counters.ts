import type { Counters } from "../../domain/ports/counters.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { EVEN_WHEN_FULL, orUnavailable, scriptsOn } from "./script.ts";

/** Adds `texts.amount` to the counter `texts.name`, which then lives for `args.ttl_ms`. Gives the sum. */
const ADD = `${EVEN_WHEN_FULL}
local sum = redis.call('INCRBYFLOAT', prefix .. texts.name, texts.amount)
redis.call('PEXPIRE', prefix .. texts.name, args.ttl_ms)
return sum`;

/** `group` keeps one user of counters apart from another. */
export function redisCounters(connections: Connections, config: Config, group: "model" | "login"): Counters {
  const { store, prefix } = connections;
  const add = scriptsOn(connections, config)<string>("add", ADD);
  const keyOf = (name: string): string => `${prefix}:${group}:${name}`;
  return {
    get: async (names) => (await orUnavailable(store.mget(names.map(keyOf)))).map(Number),
    add: async (name, amount, ttl_ms) =>
      Number(await add({ ttl_ms }, { name: `${group}:${name}`, amount: String(amount) })),
    async set(name, value, ttl_ms) {
      await orUnavailable(store.set(keyOf(name), value, "PX", ttl_ms));
    },
  };
}
