import { InputError } from "../../shared/domain/input-error.ts";
import type { Role } from "../../shared/domain/topology.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { openHistory } from "../open-history.ts";
import { serve } from "../serve.ts";

export async function worker(roles: Role[]): Promise<void> {
  const config = loadConfig();
  const { REDIS_URL } = config.environment;
  if (!REDIS_URL)
    throw new InputError(
      "invalid_config",
      "Set REDIS_URL, such as redis://127.0.0.1:6379. To run everything with a Redis of its own, use `draftgate up`.",
    );
  await serve(roles, config, REDIS_URL, { history: await openHistory(config, "never") });
}
