// Each replica holds 8 requests open, so that the model is what limits the rate and not this machine's cores.
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD } from "../support/cases.ts";
import { inParallel, secondsOf } from "./load.ts";
import { report, reportAtLeast } from "./measure.ts";
import { nextCase, post, slowModel, withRig } from "./rig.ts";

await withRig([], async (rig) => {
  const env = { ...(await slowModel(rig, 500)), DRAFTGATE_MODEL_CONCURRENCY: "8" };
  const { url } = await rig.start(
    ROLES.filter((role) => role !== "scorer"),
    env,
  );
  async function check() {
    const { audit } = await post(`${url}/v1/checks`, { ...GOOD, idempotency_key: nextCase().idempotency_key });
    if (audit.model === "builtin") throw new Error(`The model gave no score: ${audit.fallback_reason}`);
  }
  const rates = [];
  for (const added of [1, 3]) {
    for (let i = 0; i < added; i++) await rig.start(["scorer"], env);
    const count = 320 * (added === 1 ? 1 : 4);
    await inParallel(count / 4, 96, check);
    rates.push(count / (await secondsOf(() => inParallel(count, 96, check))));
  }
  report("Model at 500 ms, one replica of the scorer", rates[0], "/s");
  reportAtLeast("  four, against that", rates[1] / rates[0], "×", 3.6);
});
