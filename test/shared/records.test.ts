import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../shared/adapters/redis/connections.ts";
import { createRecords } from "../../shared/adapters/redis/records.ts";
import { loadConfig } from "../../shared/policy/config.ts";
import { acceptCheck } from "../../shared/runtime/submission.ts";
import { createLogger } from "../../shared/runtime/telemetry/logger.ts";
import { GOOD } from "../support/cases.ts";
import { dump, fleetEnv } from "../support/fleet.ts";

async function claimed() {
  const env = fleetEnv();
  const config = loadConfig({ env });
  const connections = await connect(env.REDIS_URL, config.environment, createLogger("silent"));
  onTestFinished(connections.close);
  const records = createRecords(connections, config);
  return { env, records, id: await records.claim(acceptCheck(GOOD, config), { key: undefined, policy: () => "{}" }) };
}

const finishWith = (result) => ({
  result,
  stored: {},
  audit: {},
  keepsKey: true,
  followUp: { onFinish: [], onClose: [] },
});

test("a stage's first outcome stays", async () => {
  const { records, id } = await claimed();
  for (const value of ["first", "second"]) await records.writeOutcome(id, "context", { ok: true, value });
  expect((await records.begin(id, "rules")).outcomes).toEqual({ context: { ok: true, value: "first" } });
});

test("of many who finish at once, one writes the result", async () => {
  const { records, id } = await claimed();
  const wrote = await Promise.all([0, 1, 2, 3].map((n) => records.finish(id, finishWith({ n }))));
  expect(wrote.filter(Boolean)).toHaveLength(1);
  expect((await records.read(id)).result).toEqual({ n: wrote.indexOf(true) });
});

test("late work changes no finished record, and creates none", async () => {
  const { env, records, id } = await claimed();
  await records.finish(id, finishWith({}));
  const contents = async () => (await dump(env)).map(({ key, text }) => key + text).sort();
  const before = await contents();
  for (const target of [id, "chk_gone"]) {
    expect(await records.begin(target, "scorer")).toBeUndefined();
    expect(await records.writeOutcome(target, "scorer", { ok: false, reason: "timeout" })).toBeUndefined();
    expect(await records.countRequest(target, "scorer")).toBeGreaterThan(4);
    expect(await records.finish(target, finishWith({ late: true }))).toBe(false);
  }
  expect(await contents()).toEqual(before);
});
