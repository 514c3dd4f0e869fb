// `npm start`: finds a Redis, and runs the built `draftgate up` with it.
import { INSTALL_HINT } from "../cli/local-redis.ts";
import { findRedis } from "./find-redis.ts";

const redis = await findRedis();
if (!redis) {
  console.error(`No Redis was found. ${INSTALL_HINT}`);
  process.exit(2);
}
console.error(`Redis: ${redis.how}`);
if ("address" in redis && !process.env.REDIS_URL)
  console.error(`Other draftgate commands need REDIS_URL=${redis.address}`);
Object.assign(process.env, "address" in redis ? { REDIS_URL: redis.address } : redis.env);
process.argv.push("up");
await import(new URL("../dist/cli/main.js", import.meta.url).href);
