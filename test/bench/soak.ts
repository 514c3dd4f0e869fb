// 200,000 checks through one worker process: bulk backlogs of 10,000 and 100,000, and live checks around them.
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { ROLES } from "../../shared/domain/topology.ts";
import { inParallel, secondsOf } from "./load.ts";
import { percentile, report, reportAtLeast } from "./measure.ts";
import { nextCase, post, withRig } from "./rig.ts";

const PREFIX = "{draftgate}";
/** The queues themselves, and the indexes of open work. */
const LASTING = /^(?:\w+:(?:meta|id|events|pc|marker)|items|queue:.+|pending|outbox|controls)$/;

await withRig(["--maxmemory", "8gb", "--appendonly", "no"], async (rig) => {
  const gateway = await rig.start(["gateway"]);
  const worker = await rig.start(ROLES.filter((role) => role !== "gateway"));
  const first = new Queue("context", { connection: rig.redis, prefix: PREFIX });
  const memory = [];
  const watch = setInterval(
    async () => memory.push((await worker.metric("process_resident_memory_bytes")) / 2 ** 20),
    2000,
  );
  const live = (count) => inParallel(count, 64, () => post(`${gateway.url}/v1/checks`, nextCase()));
  const cpuSeconds = async () => (await worker.cpuSeconds()) + (await rig.redisCpuSeconds());
  const usedBytes = async () => Number(/used_memory:(\d+)/.exec(await rig.redis.info("memory"))[1]);

  async function drain(count) {
    await first.pause();
    const before = await usedBytes();
    await inParallel(count, 64, () => post(`${gateway.url}/v1/checks?wait=0`, { ...nextCase(), priority: "bulk" }));
    const [bytes, cpu] = [((await usedBytes()) - before) / count, await cpuSeconds()];
    await first.resume();
    const seconds = await secondsOf(async () => {
      while ((await rig.redis.zcard(`${PREFIX}:pending`)) > 0) await sleep(100);
    });
    return { bytes, rate: count / seconds, cpuRate: count / ((await cpuSeconds()) - cpu) };
  }

  await live(20_000);
  const early = memory.slice(memory.length / 2);
  const [small, large] = [await drain(10_000), await drain(100_000)];
  report("A bulk backlog of 10,000 drains at", small.rate, "/s");
  reportAtLeast("  one of 100,000, against that", large.rate / small.rate, "×", 0.9);
  report("  the same by CPU time", large.cpuRate / small.cpuRate, "×");
  report("Redis memory for a check that waits", large.bytes / 1000, "KB");
  await live(70_000);
  clearInterval(watch);
  report("Worker memory over 200,000 checks, at its most", Math.max(...memory), "MB", 200);
  report(
    "  the last 10,000 against the second 10,000, medians",
    percentile(memory.slice(-early.length), 0.5) / percentile(early, 0.5),
    "×",
    1.1,
  );

  const open = new Set(await rig.redis.hkeys(`${PREFIX}:items`));
  const strays = [];
  for await (const keys of rig.redis.scanStream({ count: 5000 })) {
    const lives = await rig.redis.pipeline(keys.map((key) => ["ttl", key])).exec();
    const names = keys.filter((_, i) => lives[i][1] === -1).map((key) => key.slice(PREFIX.length + 1));
    strays.push(...names.filter((name) => !LASTING.test(name) && !open.has(name.split(":")[1])));
  }
  report(`Keys with no expiry, beside ${open.size} open reviews ${strays.slice(0, 3)}`, strays.length, "", 0);
  await first.close();
});
