import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { inject, onTestFinished } from "vitest";
import { once as onlyOnce } from "../../shared/basics/once.ts";
import { clientFor } from "../support/fleet.ts";
import { BIN, childEnv } from "../support/process.ts";

export const OLD_ROOT = inject("firstRelease");

/** Loads a built module of the first release, or one of its dependencies. */
export const fromOld = createRequire(join(OLD_ROOT, "package.json"));

const BINS = { old: join(OLD_ROOT, "dist/cli/main.js"), new: BIN };

/** A command of the `old` or the `new` release, run to its end. */
export const commandOf = (release, env, args, input) =>
  spawnSync(process.execPath, [BINS[release], ...args], { env: childEnv(env), input, encoding: "utf8" });

/** A process of the `old` or the `new` release, once it has started. `log` holds its lines, parsed. */
export async function workerOf(release, env, roles) {
  const child = spawn(process.execPath, [BINS[release], "worker", ...roles], { env: childEnv(env) });
  const exited = once(child, "close");
  const kill = (signal) => (child.kill(signal) ? exited : undefined);
  onTestFinished(() => kill("SIGKILL"));
  const log = [];
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      log.push(JSON.parse(line));
      if (log.at(-1).msg === "started") resolve(log.at(-1).url);
    });
    text(child.stderr).then((errors) => reject(new Error(errors)));
  });
  return { ...clientFor(url), release, roles, log, kill };
}

/** Roles of the first release in this process. */
export async function runOldRoles(env, roles) {
  const config = fromOld("./dist/shared/config/config.js").loadConfig({ env });
  const logger = fromOld("./dist/shared/telemetry/logger.js").createLogger("silent");
  const fleet = await fromOld("./dist/cli/fleet.js").startFleet(roles, config, env.REDIS_URL, logger);
  const stop = onlyOnce(fleet.stop);
  onTestFinished(stop);
  return { ...clientFor(fleet.url), store: fleet.store, stop };
}

export const { ROLES: OLD_ROLES, STAGES: OLD_STAGES } = fromOld("./dist/shared/topology.js");
