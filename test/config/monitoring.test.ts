import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { generatedFiles } from "../../scripts/monitoring/generated-files.ts";
import { ROLES } from "../../shared/domain/topology.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";

const read = (path) => readFileSync(path, "utf8");
const rulesOf = (name) => parse(read(`config/prometheus/${name}.yml`)).groups.flatMap(({ rules }) => rules);
const ALERTS = rulesOf("alerts");

test.each(Object.entries(generatedFiles()))("%s is what `npm run monitoring` writes", (path, content) => {
  expect(read(path)).toBe(content);
});

test("the five series have their exact names", () => {
  expect(rulesOf("recording-rules").map(({ record }) => record)).toEqual([
    "validation_error_rate",
    "token_cost",
    "fallback_usage",
    "human_review_rate",
    "source_coverage",
  ]);
});

test("every alert has an entry in the runbook, a test that fires and a test that stays quiet", () => {
  const entries = read("docs/runbook.md").match(/(?<=^### )Draftgate\w+$/gm);
  expect(entries).toEqual(ALERTS.map(({ alert }) => alert));
  const tests = parse(read("config/prometheus/tests/alerts.yml")).tests.flatMap((each) => each.alert_rule_test);
  for (const { alert, annotations } of ALERTS) {
    expect(annotations.runbook).toBe(`docs/runbook.md#${alert.toLowerCase()}`);
    const fires = tests.filter(({ alertname }) => alertname === alert).map(({ exp_alerts }) => exp_alerts.length > 0);
    expect(new Set(fires), alert).toEqual(new Set([true, false]));
  }
});

test("every metric that a rule, a panel or the runbook names is served, and docs/monitoring.md lists them all", async () => {
  const { raw } = await (await runRoles(fleetEnv())).get("/metrics");
  const served = raw.match(/(?<=^# TYPE )draftgate_\w+/gm);
  const texts = [...Object.values(generatedFiles()), read("docs/runbook.md"), read("k8s/keda/scaled-objects.yaml")];
  const named = texts.join().match(/\bdraftgate_\w+/g);
  expect(
    named.map((name) => name.replace(/_(?:bucket|sum|count)$/, "")).filter((name) => !served.includes(name)),
  ).toEqual([]);
  expect(
    read("docs/monitoring.md")
      .match(/(?<=^\| `)draftgate_\w+/gm)
      .sort(),
  ).toEqual(served.sort());
});

test("Prometheus looks for every role", () => {
  expect(parse(read("config/prometheus/prometheus.yml")).scrape_configs[0].dns_sd_configs[0].names).toEqual(ROLES);
});

describe.skipIf(spawnSync("promtool", ["--version"]).error)("promtool", { timeout: 300_000 }, () => {
  function promtool(args, input) {
    const { status, stdout, stderr } = spawnSync("promtool", args, { input, encoding: "utf8" });
    return status === 0 ? "passed" : stdout + stderr;
  }

  test("accepts the configuration", () => {
    expect(promtool(["check", "config", "config/prometheus/prometheus.yml"])).toBe("passed");
  });

  test.each(["recording-rules", "alerts"])("passes the tests of the %s", (name) => {
    expect(promtool(["test", "rules", `config/prometheus/tests/${name}.yml`])).toBe("passed");
  });

  test("accepts what a fleet serves", async () => {
    const { raw } = await (await runRoles(fleetEnv())).get("/metrics");
    expect(promtool(["check", "metrics"], raw)).toBe("passed");
  });
});
