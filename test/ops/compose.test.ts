import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { freePort } from "../../scripts/find-redis.ts";
import { inOrder } from "../../shared/basics/in-order.ts";
import { ROLES } from "../../shared/domain/topology.ts";
import { GOOD, REFUND_PROMISE, readCases, TRIAGE, triage } from "../support/cases.ts";
import { clientFor, folderWith } from "../support/fleet.ts";
import { startPostgres } from "../support/postgres.ts";
import { startReceiver } from "../support/review.ts";
import { composeConfig, pathsOf } from "./compose.ts";
import { buildImage } from "./image.ts";
import { run, start } from "./programs.ts";

test("Compose refuses blank secrets, and says where they go", async () => {
  await expect(composeConfig(() => "")).rejects.toThrow(/missing a value: copy \.env\.example/);
});

test("every role is a service that can be scaled, and nothing is published beyond loopback", async () => {
  const { services } = await composeConfig();
  for (const role of ROLES) {
    expect(services[role]).toMatchObject({ image: services.gateway.image, command: ["worker", role], read_only: true });
    expect(services[role].container_name).toBeUndefined();
    expect(services[role].environment.GRAFANA_PASSWORD).toBe("");
  }
  const published = Object.entries(services).flatMap(([name, { ports = [] }]) =>
    ports.map(({ host_ip }) => `${name} ${host_ip}`),
  );
  expect(published).toEqual(["gateway 127.0.0.1", "grafana 127.0.0.1", "prometheus 127.0.0.1"]);
});

test("Grafana's provisioning points at the dashboards and at Prometheus", async () => {
  const { grafana, prometheus } = (await composeConfig()).services;
  const here = pathsOf(grafana);
  const provisioned = (name) => parse(readFileSync(here(`/etc/grafana/provisioning/${name}.yaml`), "utf8"));
  expect(readdirSync(here(provisioned("dashboards/draftgate").providers[0].options.path))).toEqual([
    "fleet.json",
    "quality.json",
  ]);
  expect(provisioned("datasources/prometheus").datasources[0].url).toBe(
    `http://prometheus:${prometheus.ports[0].target}`,
  );
  expect(existsSync(here(grafana.environment.GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH))).toBe(true);
});

async function startRedis(service) {
  const port = `${await freePort()}`;
  await start([...service.command.map(pathsOf(service)), "--bind", "127.0.0.1", "--port", port], /Ready to accept/);
  const probe = service.healthcheck.test[1].replace("redis-cli", `redis-cli -p ${port}`);
  await run(["sh", "-c", probe], { env: service.environment });
  await expect(run(["sh", "-c", probe])).rejects.toThrow();
  return port;
}

/** The checkout may be closed to the image's user. */
function readableCopy(source) {
  const folder = folderWith();
  cpSync(source, folder, { recursive: true });
  chmodSync(folder, 0o755);
  return folder;
}

/** A service's environment, user and folder, with its addresses moved to loopback. */
function optionsOf(image, service, redisPort, more) {
  const { REDIS_URL, DRAFTGATE_CONFIG } = service.environment;
  const [uid, gid] = process.getuid() === 0 ? image.user : [];
  const moved = {
    REDIS_URL: REDIS_URL.replace("@redis:6379", `@127.0.0.1:${redisPort}`),
    DRAFTGATE_CONFIG: pathsOf(service, readableCopy)(DRAFTGATE_CONFIG),
    HOST: "127.0.0.1",
    PORT: "0",
  };
  return { cwd: image.cwd, uid, gid, env: { ...image.env, ...service.environment, ...moved, ...more } };
}

const peakMegabytes = (pid) => Math.round(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);

const LOAD = { usual: 2000, large: 64, at_once: 32 };
const LARGE_SOURCES = Array.from({ length: 50 }, (_, i) => ({
  source_id: `kb_${i}`,
  text: Array.from({ length: 80 }, (_, j) => `Parcel ${i}-${j} leaves the depot within ${j} days.`).join(" "),
}));

test("the Dockerfile's steps make an image in which every service runs with no model, and within its memory", async () => {
  const image = await buildImage(folderWith());
  expect(image).toMatchObject({ base: expect.stringMatching(/^node:24-/), user: [1000, 1000], port: image.env.PORT });
  expect(existsSync(join(image.cwd, "node_modules/typescript"))).toBe(false);
  expect(await run([...image.entrypoint, ...image.command], { env: image.env })).toContain("Usage: draftgate");

  const { services } = await composeConfig();
  const [redisPort, receiver] = [await startRedis(services.redis), await startReceiver()];
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const settings = { ...receiver.env, DATABASE_URL: await postgres.newDatabase() };
  const running = {};
  for (const role of ROLES) {
    const options = optionsOf(image, services[role], redisPort, settings);
    const worker = await start([...image.entrypoint, ...services[role].command], /"url":"(.+?)"/, options);
    await run(image.healthcheck, { ...options, env: { ...options.env, PORT: new URL(worker.match[1]).port } });
    running[role] = { ...worker, options };
  }
  await expect(run(image.healthcheck, { env: { PORT: `${await freePort()}` } })).rejects.toThrow();
  // The archiver's first round sets the history up.
  await expect
    .poll(() => run(["draftgate", "doctor"], running.gateway.options), { timeout: 30_000 })
    .toContain("Faults: 0. Warnings: 0.");

  const gateway = clientFor(running.gateway.match[1]);
  const { DRAFTGATE_API_KEYS, REDIS_PASSWORD } = services.gateway.environment;
  const post = async (path, body) =>
    (await gateway.post(`${path}?wait=60`, body, { authorization: `Bearer ${DRAFTGATE_API_KEYS}` })).body;
  expect((await gateway.post("/v1/checks", GOOD)).status).toBe(401);
  expect(await post("/v1/checks", GOOD)).toMatchObject({ decision: "send", audit: { model: "builtin" } });
  expect((await post("/v1/checks", REFUND_PROMISE)).decision).toBe("block");
  expect((await post("/v1/validations", triage(TRIAGE))).decision).toBe("auto_action");
  const login = await gateway.get("/review");
  expect((await gateway.get(/href="([^"]+\.css[^"]*)"/.exec(login.raw)[1])).status).toBe(200);
  expect((await gateway.get("/docs")).status).toBe(200);

  const peaks = Object.fromEntries(ROLES.map((role) => [role, {}]));
  async function measure(phase, count, requestOf) {
    const numbers = Array.from({ length: count }, (_, i) => i);
    const send = async (i) => {
      if (i % 4 === 0) await post("/v1/validations", triage(TRIAGE, { idempotency_key: `${phase}${i}` }));
      return post("/v1/checks", { ...requestOf(i), idempotency_key: `${phase}-${i}`, callback_url: receiver.url });
    };
    await inOrder(numbers, LOAD.at_once, send, (answer) => expect(answer).toHaveProperty("check_id"));
    for (const role of ROLES) peaks[role][phase] = peakMegabytes(running[role].pid);
  }
  if (process.platform === "linux") {
    const cases = readCases("replies");
    await measure("idle", 0);
    await measure("usual", LOAD.usual, (i) => cases[i % cases.length].request);
    await measure("large", LOAD.large, () => ({ ...GOOD, retrieved_sources: LARGE_SOURCES }));
    console.table(peaks);
    console.log(await run(["du", "-sm", image.cwd]));
    for (const role of ROLES) expect(peaks[role].large, role).toBeLessThan(services[role].mem_limit / 2 ** 20);
  }

  for (const role of ROLES) {
    expect(await running[role].stop("SIGTERM"), role).toBe(0);
    for (const secret of [DRAFTGATE_API_KEYS, REDIS_PASSWORD]) expect(running[role].output()).not.toContain(secret);
  }
});
