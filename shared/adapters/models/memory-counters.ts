import { LRUCache } from "lru-cache";
import type { Counters } from "../../domain/ports/counters.ts";

export function memoryCounters(): Counters {
  const numbers = new LRUCache<string, number>({ max: 1000, ttl: 1 });
  return {
    get: async (keys) => keys.map((key) => numbers.get(key) ?? 0),
    async add(key, amount, ttl) {
      const sum = (numbers.get(key) ?? 0) + amount;
      numbers.set(key, sum, { ttl });
      return sum;
    },
    async set(key, value, ttl) {
      numbers.set(key, value, { ttl });
    },
  };
}
