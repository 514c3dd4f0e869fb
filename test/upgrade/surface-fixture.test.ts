// Makes test/fixtures/first-release-surface.json from the real release, and shows that it has not been edited since.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportedTypesOf } from "../compatibility/exported-types.ts";
import { fieldsOf } from "../compatibility/fields.ts";
import { apiOf, commandsOf, metricsOf, n8nOf, tableOf, valuesOf, withRoutes } from "../compatibility/surface.ts";
import { fleetEnv } from "../support/fleet.ts";
import { fromOld, OLD_ROLES, OLD_ROOT, runOldRoles } from "./releases.ts";

const VARIABLES = {
  REDIS_URL: "rediss://mymaster",
  REDIS_SENTINELS: "sentinel-1, [::1]:26380",
  REDIS_SENTINEL_PASSWORD: "some words",
  HOST: "0.0.0.0",
  PORT: "9000",
  OPENAI_API_KEY: "some words",
  OPENAI_BASE_URL: "https://models.example.com/v1",
  DRAFTGATE_MODEL: "large",
  DRAFTGATE_FALLBACK_MODEL: "small",
  DRAFTGATE_LOCAL_MODEL: "local",
  DRAFTGATE_CONFIG: "config",
  DRAFTGATE_API_KEYS: "one, two",
  DRAFTGATE_CALLBACK_ORIGINS: "https://n8n.example.com/, https://crm.example.com",
  DRAFTGATE_WEBHOOK_SECRET: "some words",
  DRAFTGATE_DEADLINE_MS: "100",
  DRAFTGATE_MAX_BACKLOG: "1",
  DRAFTGATE_MODEL_CONCURRENCY: "1000",
  DRAFTGATE_PREFIX: "shop-1.a_b",
  DRAFTGATE_DATA: "data",
  XDG_DATA_HOME: "share",
  LOG_LEVEL: "warn",
};

function environment() {
  const source = readFileSync(join(OLD_ROOT, "shared/config/environment.ts"), "utf8");
  expect(Object.keys(VARIABLES)).toEqual(source.match(/(?<=^ {2})[A-Z_]+(?=:)/gm));
  const { readEnvironment } = fromOld("./dist/shared/config/environment.js");
  return { variables: VARIABLES, read: readEnvironment(VARIABLES), defaults: readEnvironment({}) };
}

/** The release's entry point builds its program and runs it at once, so the program is caught as it is about to run. */
async function program() {
  let caught = null;
  fromOld("commander").Command.prototype.parseAsync = function () {
    caught = this;
  };
  await import(join(OLD_ROOT, "dist/cli/main.js"));
  return caught;
}

/** JSON with one field on a line. */
const linesOf = (object, show) =>
  `{\n${Object.entries(object)
    .map(([key, value]) => `${JSON.stringify(key)}: ${show(value)}`)
    .join(",\n")}\n}`;

test("the frozen surface is the first release's", async () => {
  const { gateway, routes } = await withRoutes(() => runOldRoles(fleetEnv(), OLD_ROLES));
  const { PolicyFile } = fromOld("./dist/shared/config/policy.js");
  const surface = {
    routes: tableOf(routes),
    api: tableOf(apiOf((await gateway.get("/openapi.json")).body)),
    metrics: tableOf(metricsOf((await gateway.get("/metrics")).raw)),
    commands: tableOf(commandsOf(await program())),
    policy: tableOf(fieldsOf("policy", PolicyFile.toJSONSchema({ io: "input" }), { given: true })),
    values: tableOf(["draftgate", "draftgate/client"].flatMap((entry) => valuesOf(entry, fromOld(entry)))),
    types: tableOf(exportedTypesOf(OLD_ROOT)),
    n8n: tableOf(n8nOf(OLD_ROOT)),
    environment: environment(),
  };
  await expect(`${linesOf(surface, (part) => linesOf(part, JSON.stringify))}\n`).toMatchFileSnapshot(
    "../fixtures/first-release-surface.json",
  );
});
