import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../shared/policy/config.ts";
import { folderWith, runCommand } from "../support/fleet.ts";

test("init writes a folder that works as the shipped configuration does", async () => {
  const folder = join(folderWith(), "new", "config");
  expect(await runCommand(["init", folder])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`DRAFTGATE_CONFIG=${folder}`),
  });
  expect(readdirSync(folder).sort()).toEqual(["contracts", "examples", "knowledge", "policy.yaml", "prompts"]);
  expect(loadConfig({ env: { DRAFTGATE_CONFIG: folder } }).version).toBe(loadConfig({ env: {} }).version);
});

test("init writes nothing where one of its files exists", async () => {
  const folder = folderWith({ "prompts/judge.yaml": "mine" });
  expect(await runCommand(["init", folder])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/judge\.yaml already exists.*Name a new folder/),
  });
  expect(readdirSync(folder)).toEqual(["prompts"]);
  expect(readFileSync(join(folder, "prompts/judge.yaml"), "utf8")).toBe("mine");
});

test("init says so when it cannot write", async () => {
  expect(await runCommand(["init", join(folderWith({ taken: "" }), "taken")])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^Cannot write .*Name another folder/),
  });
});
