import { onTestFinished } from "vitest";
import { freePort } from "../../scripts/find-redis.ts";
import { clientFor } from "../support/fleet.ts";
import { startProcess } from "../support/process.ts";

/** A worker process that is started again on the same port whenever it ends, as an orchestrator would. */
export async function supervised(env, roles, onLine) {
  const PORT = String(await freePort());
  const launch = () => startProcess({ ...env, PORT }, ["worker", ...roles], onLine);
  let current = launch();
  let turn = current.started;
  onTestFinished(async () => {
    await turn;
    await current.kill("SIGKILL");
  });
  return {
    ...clientFor(await turn),
    roles,
    /** Gives the old process's exit status once the new one is up. */
    restart(signal) {
      turn = turn.then(async () => {
        const status = await current.kill(signal);
        current = launch();
        await current.started;
        return status;
      });
      return turn;
    },
  };
}
