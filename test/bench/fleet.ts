// The fleet over HTTP, with callers that each wait for their verdict, against six bare BullMQ jobs, on one Redis in one run.
import { fork } from "node:child_process";
import { once } from "node:events";
import { ROLES } from "../../shared/domain/topology.ts";
import { atRate, inParallel, secondsOf } from "./load.ts";
import { percentile, report } from "./measure.ts";
import { nextCase, post, slowModel, withRig } from "./rig.ts";

const [ROUND, ROUNDS, AT_ONCE, MODEL_MS] = [2000, 3, 32, 100];

await withRig([], async (rig) => {
  const child = fork(new URL("./bare-jobs.ts", import.meta.url), { env: { REDIS_URL: rig.REDIS_URL } });
  rig.onEnd(() => child.kill());
  await once(child, "message");
  const bare = async (run) => child.send(run) && (await once(child, "message"))[0];
  const checkAt =
    ({ url }) =>
    () =>
      post(`${url}/v1/checks`, nextCase());
  const load = (fleet) => secondsOf(() => inParallel(ROUND, AT_ONCE, checkAt(fleet)));

  const fleet = await rig.start(ROLES);
  const rounds = [];
  // The first two rounds warm both up.
  for (let round = -2; round < ROUNDS; round++) {
    const [redis0, node0] = [await rig.redisCpuSeconds(), await fleet.cpuSeconds()];
    const seconds = await load(fleet);
    const [redis1, node1] = [await rig.redisCpuSeconds(), await fleet.cpuSeconds()];
    const { cpu_seconds } = await bare({ count: ROUND, atOnce: AT_ONCE });
    if (round >= 0)
      rounds.push({
        seconds,
        node: node1 - node0,
        redis: redis1 - redis0,
        bare: cpu_seconds + (await rig.redisCpuSeconds()) - redis1,
      });
  }
  const perCheck = (part) => (rounds.reduce((sum, round) => sum + round[part], 0) * 1000) / (ROUND * ROUNDS);
  report("CPU of a check over HTTP, built-in scorer: Node", perCheck("node"), "ms");
  report("  Redis", perCheck("redis"), "ms");
  report("  six bare jobs, Node and Redis", perCheck("bare"), "ms");
  report("  the check against them", (perCheck("node") + perCheck("redis")) / perCheck("bare"), "×", 3.5);
  report("Checks a second, one process, appendfsync everysec", 1000 / perCheck("seconds"), "/s");

  await rig.redis.config("SET", "appendfsync", "always");
  report("  with appendfsync always, against that", (perCheck("seconds") * ROUND) / 1000 / (await load(fleet)), "×");
  const alone = async () => percentile(await atRate(300, 30, checkAt(fleet)), 0.5);
  report("A check on an idle fleet, p50, appendfsync always", await alone(), "ms");
  await rig.redis.config("SET", "appendfsync", "everysec");
  report("  with everysec", await alone(), "ms");
  await fleet.stop();

  const withModel = await rig.start(ROLES, { ...(await slowModel(rig, MODEL_MS)), DRAFTGATE_MODEL_CONCURRENCY: "64" });
  await load(withModel);
  const [cpu0, most] = [await withModel.cpuSeconds(), ROUND / (await load(withModel))];
  report("CPU of a check with a stand-in model: Node", (((await withModel.cpuSeconds()) - cpu0) * 1000) / ROUND, "ms");
  const isAsked = [];
  const times = await atRate(ROUND * 2, most / 2, async (i) => {
    isAsked[i] = (await checkAt(withModel)()).audit.model_requests > 0;
  });
  const added = times.map((ms, i) => ms - (isAsked[i] ? MODEL_MS : 0));
  const bareTimes = (await bare({ count: ROUND * 2, perSecond: most / 2 })).times;
  for (const share of [0.5, 0.99]) {
    report(
      `Latency added to the model's at ${Math.round(most / 2)} a second (half load), p${share * 100}`,
      percentile(added, share),
      "ms",
    );
    report(
      "  against six bare jobs at that rate",
      percentile(added, share) / percentile(bareTimes, share),
      "×",
      share > 0.9 ? 5 : undefined,
    );
  }
});
