import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, parseAllDocuments, stringify } from "yaml";
import { freePort } from "../../scripts/find-redis.ts";
import { STAGES } from "../../shared/domain/topology.ts";
import { GOOD, REFUND_PROMISE, TRIAGE, triage } from "../support/cases.ts";
import { folderWith, runCommand, runProcess, runRoles } from "../support/fleet.ts";
import { ownRedis } from "../support/own-redis.ts";
import { startProvider } from "../support/provider.ts";
import { RUDE, signedIn, startReceiver } from "../support/review.ts";
import { sendJson } from "../support/servers.ts";
import { composeConfig, pathsOf } from "./compose.ts";
import { PATIENT, start } from "./programs.ts";

/** Compose's Prometheus, at a faster pace, and with the answers that Docker's DNS would give as static targets. */
async function startPrometheus(replicas) {
  const { prometheus } = (await composeConfig()).services;
  const folder = folderWith();
  cpSync(prometheus.volumes[0].source, folder, { recursive: true });
  const path = join(folder, "prometheus.yml");
  const config = parse(readFileSync(path, "utf8"));
  const [{ dns_sd_configs: _, ...job }] = config.scrape_configs;
  job.static_configs = replicas.map(([name, { url }]) => ({
    targets: [new URL(url).host],
    labels: { __meta_dns_name: name },
  }));
  writeFileSync(
    path,
    stringify({ ...config, global: { scrape_interval: "3s", evaluation_interval: "3s" }, scrape_configs: [job] }),
  );
  const address = `127.0.0.1:${await freePort()}`;
  const args = prometheus.command.map(pathsOf(prometheus, () => folder));
  await start(["prometheus", ...args, `--web.listen-address=${address}`], /Server is ready/);
  return async (expr) => {
    const query = expr.replaceAll("$namespace", "draftgate").replace(/\$__(?:rate_interval|range)/g, "15m");
    const answer = await (await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    if (answer.status !== "success") throw new Error(`${query}: ${answer.error}`);
    return answer.data.result.map(({ metric, value }) => ({ ...metric, value: Number(value[1]) }));
  };
}

const PANELS = ["fleet", "quality"]
  .flatMap((name) => JSON.parse(readFileSync(`config/grafana/dashboards/${name}.json`, "utf8")).panels)
  .flatMap(({ title, targets = [] }) => targets.map((target) => ({ title, ...target })));
const panel = (title) => PANELS.find((each) => each.title === title).expr;

const SCALERS = parseAllDocuments(readFileSync("k8s/keda/scaled-objects.yaml", "utf8")).map(
  (document) => document.toJS().spec.triggers[0].metadata.query,
);

const ticket = (i, request = GOOD) => ({
  ...request,
  ticket_id: `t${i}`,
  customer_message: `${request.customer_message} Thanks, shopper ${i}.`,
});

test("on a live fleet with replicas every panel has data, nothing counts twice, and faults raise their alerts", async () => {
  const provider = await startProvider(({ text }, response) =>
    text.includes("shopper 13.") ? void sendJson(response, {}, 400) : undefined,
  );
  const receiver = await startReceiver((_, response) => response.writeHead(410).end());
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": "auto_send: { audit_share: 1 }" });
  const env = { ...(await ownRedis()).env, ...provider.env, ...receiver.env, DRAFTGATE_CONFIG };
  const sample = Array.from({ length: 60 }, (_, i) =>
    JSON.stringify({ ...ticket(100 + i), expected_decision: "send" }),
  );
  expect(
    await runCommand(["certify", "-", "--max-false-allow", "0.05"], { env, input: sample.join("\n") }),
  ).toMatchObject({ status: 0 });

  const gateway = await runRoles(env, { roles: ["gateway"] });
  const validator = await runProcess(env, "worker", "validator");
  const query = await startPrometheus([
    ["gateway", gateway],
    ["gateway", await runProcess(env, "worker", "gateway")],
    ["scorer", await runProcess(env, "worker", ...STAGES)],
    ["scorer", await runProcess(env, "worker", ...STAGES)],
    ["validator", validator],
    ["sweeper", await runProcess(env, "worker", "sweeper", "delivery")],
  ]);
  const value = async (expr) => (await query(expr))[0]?.value;
  await expect.poll(() => value("sum(up)"), PATIENT).toBe(6);
  await expect.poll(() => query("ALERTS"), PATIENT).toEqual([]);

  for (let i = 0; i < 14; i++) await gateway.check(ticket(i));
  await gateway.check({ ...REFUND_PROMISE, callback_url: receiver.url });
  const { check_id } = await gateway.check({ ...RUDE, policy: { forbidden_phrases: ["Saturdays"] } });
  for (const output of [TRIAGE, "no JSON"]) await gateway.post("/v1/validations", triage(output));
  const lead = await signedIn(gateway, "lead", "lead");
  expect((await lead.send("PUT", `/v1/reviews/${check_id}/false-alarms/0`)).status).toBe(200);
  expect((await lead.act(check_id, "reject")).status).toBe(200);
  const { item } = (await lead.send("GET", "/v1/labels/next")).body;
  await lead.send("POST", `/v1/labels/${item.id}`, { good: true });

  async function panelsWithNoData() {
    const empty = [];
    for (const { title, expr, legendFormat } of PANELS) {
      const labels = legendFormat.match(/(?<=\{\{)\w+/g) ?? [];
      const isDrawn = (series) => Number.isFinite(series.value) && labels.every((label) => series[label]);
      if (!(await query(expr)).some(isDrawn)) empty.push(title);
    }
    return empty;
  }
  await expect.poll(panelsWithNoData, PATIENT).toEqual([]);

  await expect.poll(() => value("sum(draftgate_checks_total)"), PATIENT).toBe(16);
  expect(await query(panel("Live workers"))).toContainEqual({ role: "gateway", value: 2 });
  await expect.poll(() => query(panel("Outbox")), PATIENT).toContainEqual({ state: "dead", value: 1 });
  await expect.poll(() => value(panel("Blind labels")), PATIENT).toBe(await gateway.store.samples.waiting());

  await validator.kill("SIGKILL");
  for (const idempotency_key of ["a", "b", "c"])
    await gateway.post("/v1/validations?wait=0", triage(TRIAGE, { idempotency_key }));
  const backlogs = () => Promise.all(SCALERS.map(async (expr) => (await query(expr)).map(({ value }) => value)));
  await expect.poll(backlogs, PATIENT).toEqual([...STAGES.map(() => [0]), [3]]);
  await expect
    .poll(() => query('ALERTS{alertstate="firing"}'), PATIENT)
    .toContainEqual(expect.objectContaining({ alertname: "DraftgateNoWorker", role: "validator" }));
  expect((await query("ALERTS")).map(({ alertname }) => alertname)).toEqual(
    expect.arrayContaining(["DraftgateBacklogOld", "DraftgateDeadDeliveries"]),
  );
});
