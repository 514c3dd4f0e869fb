import { readFileSync } from "node:fs";
import { parse, stringify } from "yaml";
import { FLEET } from "./fleet.ts";
import { QUALITY } from "./quality.ts";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

function prometheusRule(): string {
  const groups = ["recording-rules", "alerts"].flatMap(
    (name) => parse(readFileSync(`config/prometheus/${name}.yml`, "utf8")).groups,
  );
  const rule = {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "PrometheusRule",
    metadata: { name: "draftgate" },
    spec: { groups },
  };
  return `# Made from config/prometheus by \`npm run monitoring\`. Edit the rules there.\n${stringify(rule, { lineWidth: 0 })}`;
}

/** Each generated file's path in the clone, with what it should hold. */
export const generatedFiles = (): Record<string, string> => ({
  "config/grafana/dashboards/fleet.json": json(FLEET),
  "config/grafana/dashboards/quality.json": json(QUALITY),
  "k8s/prometheus-operator/rules.yaml": prometheusRule(),
});
