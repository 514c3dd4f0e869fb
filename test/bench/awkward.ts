// Ordinary checks beside awkward requests, with every role in one process.
import { ROLES } from "../../shared/domain/topology.ts";
import { createGate } from "../../workers/index.ts";
import { AWKWARD } from "../support/awkward.ts";
import { atRate, secondsOf } from "./load.ts";
import { percentile, report } from "./measure.ts";
import { nextCase, post, withRig } from "./rig.ts";

const [COUNT, PER_SECOND] = [600, 20];
const kinds = Object.entries(AWKWARD);

await withRig([], async (rig) => {
  const fleet = await rig.start(ROLES);
  let [sent, refused, unjudged] = [0, 0, 0];
  const ordinary = () => post(`${fleet.url}/v1/checks`, nextCase()).catch(() => refused++);
  async function awkward(request) {
    const { audit } = await post(`${fleet.url}/v1/checks?wait=60`, {
      ...request,
      idempotency_key: `awkward ${sent++}`,
    });
    unjudged += Object.keys(audit.failed_stages).length > 0;
  }
  const waits = async () => percentile(await atRate(COUNT, PER_SECOND, ordinary), 0.95);
  async function waitsBeside(requests) {
    let isOver = false;
    const sending = (async () => {
      for (let i = 0; !isOver; i++) await awkward(requests[i % requests.length]);
    })();
    const p95 = await waits();
    isOver = true;
    await sending;
    return p95;
  }

  const all = kinds.map(([, make]) => make(1));
  for (const request of all) await awkward(request);
  report(
    "Redis's memory after one of each kind",
    /used_memory:(\d+)/.exec(await rig.redis.info())[1] / 2 ** 20,
    "MB",
    25,
  );
  await atRate(1000, 100, ordinary);
  const alone = await waits();
  report("An ordinary check's wait, p95", alone, "ms");
  report("  beside the first two kinds, against that", (await waitsBeside(all.slice(0, 2))) / alone, "×", 10);
  report("  beside every kind in turn, against that", (await waitsBeside(all)) / alone, "×");
  report("Ordinary checks that were refused", refused, "", 0);
  report(`Awkward requests with a failed stage, of ${sent}`, unjudged, "", 0);
  report("The process's memory at the end", (await fleet.metric("process_resident_memory_bytes")) / 2 ** 20, "MB");
});

const gate = createGate({ env: {} });
for (const [name, make] of kinds) {
  const seconds = (scale) => secondsOf(() => gate.check(make(scale)));
  await seconds(0.2);
  const quarter = await seconds(0.25);
  report(`Time for ${name}, against a quarter of it`, (await seconds(1)) / quarter, "×", 6);
}
