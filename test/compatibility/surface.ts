// Reads each part of a release's public surface into the table that fields.ts describes.
// The same readers made the frozen fixture from the first release.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { require as requireTypeScript } from "tsx/cjs/api";
import { folderWith } from "../support/fleet.ts";
import { fieldsOf } from "./fields.ts";

export const tableOf = (fields) => JSON.parse(JSON.stringify(Object.fromEntries(fields)));

/** Each operation of an OpenAPI document, with its parameters, its request and its answers. */
export const apiOf = (root) =>
  Object.entries(root.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { operationId, parameters = [], requestBody, responses }]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const bodyOf = (name, { content = {} } = {}, options = {}) =>
        Object.values(content).flatMap(({ schema }) => fieldsOf(`${route} ${name}`, schema, { root, ...options }));
      return [
        [route, { values: [operationId] }],
        ...parameters.flatMap(({ name, in: place, schema, required }) =>
          fieldsOf(`${route} ${place}:${name}`, schema, { root, given: true, required }),
        ),
        ...bodyOf("request", requestBody, { given: true, required: requestBody?.required }),
        ...Object.entries(responses).flatMap(([status, response]) => {
          const [body, ...fields] = bodyOf(status, response);
          // Every error has the same fields, so they are listed for one status.
          return [body ?? [`${route} ${status}`, {}], ...(status <= "400" ? fields : [])];
        }),
      ];
    }),
  );

/** Starts a gateway, and gives it with every route that it serves: the pages and the probes too. */
export async function withRoutes(start) {
  const routes = [];
  const listen = ({ fastify }) =>
    fastify.addHook("onRoute", ({ method, url }) => {
      for (const each of [method].flat()) if (each !== "HEAD") routes.push([`${each} ${url}`, {}]);
    });
  subscribe("fastify.initialization", listen);
  const gateway = await start().finally(() => unsubscribe("fastify.initialization", listen));
  return { gateway, routes };
}

/** The gate's own metrics in a scrape: each one's kind, and its labels with their values. */
export function metricsOf(scrape) {
  const kinds = [...scrape.matchAll(/^# TYPE (draftgate_\w+) (\w+)/gm)];
  const labels = new Map();
  for (const [, name, pairs] of scrape.matchAll(/^(draftgate_\w+)\{(.*)\}/gm))
    for (const [, label, value] of pairs.matchAll(/(\w+)="([^"]*)"/g))
      labels.set(`${name} ${label}`, (labels.get(`${name} ${label}`) ?? new Set()).add(value));
  return [
    ...kinds.map(([, name, kind]) => [name, { types: [kind] }]),
    ...[...labels].map(([path, values]) => [path, { values: [...values].sort() }]),
  ];
}

/** A command of Commander's, with its arguments, its flags and its subcommands. */
export const commandsOf = (command, path = command.name()) => [
  [path, {}],
  ...command.registeredArguments.map(({ required, variadic, argChoices, defaultValue }, i) => [
    `${path} <${i + 1}>`,
    { given: true, required, values: argChoices, default: defaultValue, most: variadic ? undefined : 1 },
  ]),
  ...command.options.flatMap((option) =>
    [option.long, option.short].filter(Boolean).map((flag) => [
      `${path} ${flag}`,
      {
        given: true,
        required: option.mandatory,
        types: [option.required ? "value" : "switch"],
        values: option.argChoices,
        default: option.defaultValueDescription ?? option.defaultValue,
      },
    ]),
  ),
  ...command.commands.flatMap((each) => commandsOf(each, `${path} ${each.name()}`)),
];

export const valuesOf = (entry, module) =>
  Object.entries(module).map(([name, value]) => [`${entry} ${name}`, { types: [typeof value] }]);

const parametersOf = (path, parameters) =>
  parameters.flatMap(({ name, type, required, default: usual, options = [], values, displayOptions }) => {
    const here = `${path}.${name}${displayOptions?.show?.operation?.map((each) => `:${each}`).join("") ?? ""}`;
    const isChoice = type === "options" || type === "multiOptions";
    const choices = isChoice ? options.map(({ value }) => value) : undefined;
    return [
      [here, { given: true, required, types: type && [type], values: choices, default: usual }],
      ...(isChoice ? [] : parametersOf(here, values ?? options)),
    ];
  });

const N8N_CLASSES = [
  "nodes/Draftgate/Draftgate.node.ts",
  "nodes/DraftgateTrigger/DraftgateTrigger.node.ts",
  "credentials/DraftgateApi.credentials.ts",
];

/** The parameters that a saved workflow holds. n8n supplies `n8n-workflow`, so a stand-in gives the one constant that is read. */
export function n8nOf(root) {
  const folder = folderWith({
    "node_modules/n8n-workflow/index.js": 'exports.NodeConnectionTypes = { Main: "main" };',
  });
  for (const part of ["nodes", "credentials"])
    cpSync(join(root, "integrations/n8n", part), join(folder, part), { recursive: true });
  return N8N_CLASSES.flatMap((file) => {
    const made = new (Object.values(requireTypeScript(join(folder, file), import.meta.url))[0])();
    const { name, version, properties } = made.description ?? made;
    return [[name, { values: version && [version].flat() }], ...parametersOf(name, properties)];
  });
}
