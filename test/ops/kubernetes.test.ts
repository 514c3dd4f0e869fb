import { randomBytes } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { freePort } from "../../scripts/find-redis.ts";
import { ROLES, STAGES, TOPOLOGY, VALIDATOR } from "../../shared/domain/topology.ts";
import { readEnvironment } from "../../shared/policy/environment.ts";
import { folderWith, runProcess } from "../support/fleet.ts";
import { startCluster } from "./cluster.ts";
import { run, start } from "./programs.ts";

/** k8s/example as it is shipped, or with every line that is commented out put in. */
async function example({ isWhole = false } = {}) {
  const folder = folderWith({ "k8s/example/policy.yaml": "goodwill_limit: 5" });
  for (const name of ["k8s", "config"]) cpSync(name, join(folder, name), { recursive: true });
  const path = join(folder, "k8s/example/kustomization.yaml");
  if (isWhole) writeFileSync(path, readFileSync(path, "utf8").replace(/(?<=\n *)# /g, ""));
  const objects = parseAllDocuments(await run(["kustomize", "build", join(folder, "k8s/example")])).map((each) =>
    each.toJS(),
  );
  const all = (kind) => objects.filter((each) => each.kind === kind);
  const named = (kind, name) => all(kind).find(({ metadata }) => metadata.name === name);
  return { objects, all, named, roleOf: (role) => named("Deployment", `draftgate-${role}`).spec };
}

const podOf = ({ metadata: { name, namespace }, spec: { template, volumeClaimTemplates = [] } }) => {
  const claims = volumeClaimTemplates.map(({ metadata }) => ({
    ...metadata,
    persistentVolumeClaim: { claimName: name },
  }));
  const spec = { ...template.spec, volumes: [...template.spec.volumes, ...claims] };
  return { apiVersion: "v1", kind: "Pod", metadata: { ...template.metadata, name, namespace }, spec };
};

test("an API server takes every built-in object with no warning, and admits each pod as restricted", async () => {
  const kubectl = await startCluster();
  const apply = (objects, ...more) => kubectl(["apply", "--validate=strict", "--warnings-as-errors", ...more], objects);
  const { objects, all, named } = await example();
  expect((await apply(objects)).match(/ created$/gm)).toHaveLength(objects.length);
  const pods = [...all("Deployment"), ...all("StatefulSet")].map(podOf);
  expect((await apply(pods)).match(/ created$/gm)).toHaveLength(ROLES.length + 1);

  const selected = async ({ matchLabels }) => {
    const selector = Object.entries(matchLabels)
      .map((pair) => pair.join("="))
      .join();
    return (await kubectl(["get", "pods", "-n", "draftgate", "-o", "name", "-l", selector])).match(
      /(?<=draftgate-).+/g,
    );
  };
  for (const role of ROLES)
    expect(await selected(named("PodDisruptionBudget", `draftgate-${role}`).spec.selector)).toEqual([role]);
  expect(await selected({ matchLabels: named("Service", "draftgate").spec.selector })).toEqual(["gateway"]);
  expect(await selected({ matchLabels: named("Service", "draftgate-redis").spec.selector })).toEqual(["redis"]);
  expect(await selected(named("NetworkPolicy", "draftgate-every-role").spec.podSelector)).toEqual(ROLES.toSorted());

  const whole = await example({ isWhole: true });
  expect(await selected(whole.named("PodMonitor", "draftgate").spec.selector)).toEqual(ROLES.toSorted());
  const builtIn = whole.objects.filter(({ apiVersion }) => !/keda\.sh|coreos\.com/.test(apiVersion));
  expect(await apply(builtIn)).toContain("configmap/draftgate-dashboards created");

  // The server does refuse what is wrong.
  const [pod] = pods;
  const changed = (spec) => [{ ...pod, metadata: { ...pod.metadata, name: "wrong" }, spec: { ...pod.spec, ...spec } }];
  await expect(apply(changed({ securityContext: {} }))).rejects.toThrow("violates PodSecurity");
  await expect(apply(changed({ voluems: [] }))).rejects.toThrow("unknown field");
});

test("KEDA has each stage and the validator, and only those leave their count to it", async () => {
  const { all, roleOf } = await example({ isWhole: true });
  const scaled = [...STAGES, "validator"];
  expect(ROLES.filter((role) => roleOf(role).replicas === undefined)).toEqual(scaled);
  for (const role of scaled) {
    const { spec } = all("ScaledObject").find((each) => each.spec.scaleTargetRef.name === `draftgate-${role}`);
    const { query, threshold, serverAddress } = spec.triggers[0].metadata;
    expect(query).toContain(`queue="${role}"`);
    const { concurrency } = TOPOLOGY[role] ?? VALIDATOR;
    const atOnce = concurrency === "model" ? readEnvironment({}).DRAFTGATE_MODEL_CONCURRENCY : concurrency;
    expect(Number(threshold)).toBeLessThan(atOnce);
    expect(serverAddress).toMatch(/^http/);
  }
});

test("each pod's command starts with the manifests' settings, answers its probes, and has time to stop", async () => {
  const { named, roleOf } = await example();
  const [password, port] = [randomBytes(24).toString("hex"), `${await freePort()}`];
  const redis = named("StatefulSet", "draftgate-redis").spec.template.spec;
  const moved = {
    "/etc/redis/redis.conf": join(folderWith(named("ConfigMap", redis.volumes[0].configMap.name).data), "redis.conf"),
    "/data": folderWith(),
    "$(REDISCLI_AUTH)": password,
  };
  await start(
    [...redis.containers[0].args.map((arg) => moved[arg] ?? arg), "--bind", "127.0.0.1", "--port", port],
    /Ready to accept/,
  );
  const probe = redis.containers[0].readinessProbe.exec.command.map((part) =>
    part.replace("redis-cli", `redis-cli -p ${port}`),
  );
  await run(probe, { env: { REDISCLI_AUTH: password } });

  for (const role of ROLES) {
    const { containers, volumes, terminationGracePeriodSeconds } = roleOf(role).template.spec;
    const [{ args, envFrom, volumeMounts, startupProbe, livenessProbe, readinessProbe }] = containers;
    const settings = named("ConfigMap", envFrom[0].configMapRef.name).data;
    expect(args).toEqual(["worker", role]);
    expect(settings.DRAFTGATE_CONFIG).toBe(volumeMounts[0].mountPath);
    expect(terminationGracePeriodSeconds).toBeGreaterThanOrEqual(settings.DRAFTGATE_DEADLINE_MS / 1000 + 30);
    const secret = { REDIS_URL: `redis://:${password}@127.0.0.1:${port}`, DRAFTGATE_API_KEYS: password };
    const DRAFTGATE_CONFIG = folderWith(named("ConfigMap", volumes[0].configMap.name).data);
    const worker = await runProcess({ ...settings, ...secret, DRAFTGATE_CONFIG, PORT: "0" }, ...args);
    for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe])
      expect((await worker.get(httpGet.path)).status).toBe(200);
    expect(await worker.kill("SIGTERM")).toBe(0);
  }
});
