// Holds today's public surface to the first release's, which test/upgrade/surface-fixture.test.ts froze.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { createProgram } from "../../cli/program/program.ts";
import * as client from "../../shared/adapters/client/index.ts";
import { readEnvironment } from "../../shared/policy/environment.ts";
import { PolicyFile } from "../../shared/policy/policy-file.ts";
import * as library from "../../workers/index.ts";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { exportedTypesOf } from "./exported-types.ts";
import { breaksBetween, fieldsOf } from "./fields.ts";
import { apiOf, commandsOf, metricsOf, n8nOf, tableOf, valuesOf, withRoutes } from "./surface.ts";

const FIRST = JSON.parse(readFileSync("test/fixtures/first-release-surface.json", "utf8"));

/** The differences that are meant, each with its reason. */
const MEANT = {
  // Grounding no longer asks a model, so it has no reply to validate.
  metrics: [
    "draftgate_validations_total stage is never grounding",
    "draftgate_validation_errors_total stage is never grounding",
  ],
  // Links now lead to where a gateway listens, and to the old default when none says.
  policy: ["policy.delivery.public_url has another default"],
  // A rule sees an object there only when the policy uses `below_critical`, which the first release refused.
  types: ["draftgate:RuleInput.profile.severities.* may be object"],
};

const expectKept = (part, fields) =>
  expect.soft(breaksBetween(FIRST[part], tableOf(fields))).toEqual(MEANT[part] ?? []);
const inputOf = (path, schema) => fieldsOf(path, schema.toJSONSchema({ io: "input" }), { given: true });

test("the gateway keeps the first release's routes, their fields, and its metrics", async () => {
  const { gateway, routes } = await withRoutes(() => runRoles(fleetEnv(), { roles: ["gateway"] }));
  expectKept("routes", routes);
  expectKept("api", apiOf((await gateway.get("/openapi.json")).body));
  expectKept("metrics", metricsOf((await gateway.get("/metrics")).raw));
});

test.each([
  ["commands and flags", "commands", () => commandsOf(createProgram())],
  ["policy settings", "policy", () => inputOf("policy", PolicyFile)],
  ["exported values", "values", () => [...valuesOf("draftgate", library), ...valuesOf("draftgate/client", client)]],
  ["exported types and client methods", "types", () => exportedTypesOf(resolve("."))],
  ["n8n parameters", "n8n", () => n8nOf(".")],
])("the first release's %s are kept", (_, part, read) => {
  expectKept(part, read());
});

test("the first release's environment variables are read as it read them, with the same defaults", () => {
  const { variables, read, defaults } = FIRST.environment;
  expect(readEnvironment(variables)).toMatchObject(read);
  expect(readEnvironment({})).toMatchObject(defaults);
});

const FIELDS = { text: z.string().max(10), kind: z.enum(["a", "b"]).optional(), tries: z.number().default(3) };

test.each([
  [{ text: undefined }, ["x.text is gone"], ["x.text is gone"]],
  [{ text: z.number() }, ["x.text refuses string"], ["x.text may be number"]],
  [{ text: z.string().max(9) }, ["x.text takes at most 9"], []],
  [{ text: z.string().min(2) }, ["x.text needs at least 2"], []],
  [{ text: z.string().nullish() }, [], ["x.text may be absent", "x.text may be null"]],
  [{ kind: z.enum(["a", "c"]) }, ["x.kind is required", "x.kind refuses b"], ["x.kind is never b"]],
  [{ tries: z.number().default(4) }, ["x.tries has another default"], []],
  [{ more: z.string() }, ["x.more is new and required"], []],
  [{ more: z.string().optional() }, [], []],
])("change %# is judged as a break of a request or of an answer", (change, ofRequest, ofAnswer) => {
  const changed = Object.fromEntries(Object.entries({ ...FIELDS, ...change }).filter(([, schema]) => schema));
  const answerOf = (path, schema) => fieldsOf(path, schema.toJSONSchema(), {});
  const breaksOf = (read) => breaksBetween(tableOf(read("x", z.object(FIELDS))), tableOf(read("x", z.object(changed))));
  expect([breaksOf(inputOf), breaksOf(answerOf)]).toEqual([ofRequest, ofAnswer]);
});
