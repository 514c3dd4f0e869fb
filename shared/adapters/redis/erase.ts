import { Redis } from "ioredis";

/** Deletes every key under one prefix, and no other. */
export async function erasePrefix(url: string, name: string): Promise<void> {
  const redis = new Redis(url, { maxRetriesPerRequest: 1 }).on("error", () => {});
  try {
    for await (const keys of redis.scanStream({ match: `{${name}}:*`, count: 1000 }))
      if (keys.length > 0) await redis.unlink(keys);
  } finally {
    redis.disconnect();
  }
}
