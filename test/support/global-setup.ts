import { INSTALL_HINT } from "../../cli/local-redis.ts";
import { findRedisServer, scratchRedis } from "../../scripts/find-redis.ts";

export default async function setup({ provide }) {
  const redis = await scratchRedis();
  if (!redis) throw new Error(`The tests need Redis. ${INSTALL_HINT}`);
  provide("redisUrl", redis.address);
  const env = findRedisServer()?.env;
  provide("redisServerEnv", env && { PATH: env.PATH, LD_LIBRARY_PATH: env.LD_LIBRARY_PATH });
  return redis.stop;
}
