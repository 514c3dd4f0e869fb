// A fence's second word says how its example is run: policy, contract, check, validate, result or run.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { PolicyFile } from "../shared/policy/policy-file.ts";
import { createGate } from "../workers/index.ts";
import { fleetEnv, folderWith, runCommand, runRoles } from "./support/fleet.ts";
import { anchorsOf, blocksOf, PAGES, relativeLinksOf } from "./support/markdown.ts";

const read = (path) => readFileSync(path, "utf8");

/** Every variable that the policy names is set. */
function gateWith(policy) {
  const variables = (policy.match(/\b[A-Z]+(?:_[A-Z]+)+\b/g) ?? []).filter((name) => !name.startsWith("DRAFTGATE_"));
  const DRAFTGATE_CONFIG = folderWith({ "policy.yaml": policy, "knowledge/hours.md": "We open at ten." });
  return createGate({ env: { ...Object.fromEntries(variables.map((name) => [name, "set"])), DRAFTGATE_CONFIG } });
}

describe.each(PAGES)("%s", (page) => {
  const blocks = blocksOf(page).map((block, i, all) => ({ ...block, i, result: all[i + 1] }));
  const ofKind = (...kinds) => blocks.filter(({ kind }) => kinds.includes(kind));

  test("links lead to files and headings that exist", () => {
    const broken = relativeLinksOf(page).filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && target.endsWith(".md") && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test.for(ofKind("yaml policy"))("the policy in block $i loads", ({ text }) => {
    expect(() => gateWith(text)).not.toThrow();
  });

  test.for(ofKind("json check", "json validate"))("the request in block $i gives its result", async (block) => {
    const contracts = ofKind("yaml contract").map(({ i, text }) => [`contracts/${i}.yaml`, text]);
    const gate = createGate({ env: { DRAFTGATE_CONFIG: folderWith(Object.fromEntries(contracts)) } });
    const { text } = blocks.slice(block.i).find(({ kind }) => kind === "json result");
    expect(await gate[block.kind.split(" ")[1]](JSON.parse(block.text))).toMatchObject(JSON.parse(text));
  });

  test.for(ofKind("csv check"))("the table in block $i gives its results", async ({ text, result }) => {
    expect((await runCommand(["check", "-", "--json"], { input: text })).lines).toMatchObject(JSON.parse(result.text));
  });

  test.for(ofKind("js run"))("the program in block $i prints what its comments say", async ({ text }) => {
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", text], { env: {} });
    expect(stdout.trim().split("\n")).toEqual(text.match(/(?<=^console\.log.*; \/\/ ).*/gm));
  });
});

test("the examples in the shipped policy's comments load", () => {
  const examples = read("config/policy.yaml").match(/^# \w+:(?: .*)?\n(?:# {2}.*\n)*/gm);
  expect(examples.length).toBeGreaterThan(3);
  for (const example of examples) expect(() => gateWith(example.replace(/^# /gm, "")), example).not.toThrow();
});

test("the configuration page names every setting at the policy's top level", () => {
  const page = read("docs/configuration.md");
  expect(Object.keys(PolicyFile.shape).filter((name) => !new RegExp(`\`${name}[\`.]`).test(page))).toEqual([]);
});

test("the API page names every path that the gateway describes", async () => {
  const { paths } = (await (await runRoles(fleetEnv(), { roles: ["gateway"] })).get("/openapi.json")).body;
  const page = read("docs/api.md");
  expect(Object.keys(paths).filter((path) => !page.includes(` ${path.replace(/\{(\w+)\}/g, ":$1")}\``))).toEqual([]);
});
