import { ROLES } from "../../shared/domain/topology.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { dataFolder } from "../data-folder.ts";
import type { Fleet } from "../fleet.ts";
import { startLocalRedis } from "../local-redis.ts";
import { embeddedFile, openHistory } from "../open-history.ts";
import { serve } from "../serve.ts";

async function greet({ url, store }: Fleet): Promise<void> {
  const hasNoUser = (await store.users.list().catch(() => undefined))?.length === 0;
  const lines = [
    "Draftgate is up. Stop it with Ctrl-C.",
    `  API:          ${url}/docs`,
    `  Review pages: ${url}/review`,
    ...(hasNoUser
      ? [
          "Nobody can sign in yet. Make the first login on the review pages, or with:",
          "  npx draftgate user add NAME --role lead",
        ]
      : []),
  ];
  process.stderr.write(`\n${lines.join("\n")}\n\n`);
}

export async function up(): Promise<void> {
  const config = loadConfig();
  const { REDIS_URL, DATABASE_URL } = config.environment;
  const options = { history: await openHistory(config, "always"), onStart: greet };
  if (!DATABASE_URL)
    process.stderr.write(`DATABASE_URL is not set, so the history is kept in ${embeddedFile(config)}\n`);
  if (REDIS_URL) return serve(ROLES, config, REDIS_URL, options);
  const redis = await startLocalRedis(dataFolder(config));
  process.stderr.write(`REDIS_URL is not set, so a private Redis keeps the data in ${dataFolder(config)}\n`);
  await serve(ROLES, config, redis.address, options).finally(redis.stop);
}
