import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "./support/fleet.ts";

const FLOORS = ["adapters", "runtime", "evaluation", "policy", "reading", "domain", "messages", "basics"];

/** A folder, what a file in it imports, and whether it may. */
const IMPORTS = [
  ["cli", "../workers/stages.ts", true],
  ["cli", "ioredis", false],
  ["cli/rows", "bullmq", false],
  ["workers", "./rules/rules.ts", true],
  ["workers", "../cli/show.ts", false],
  ["workers", "bullmq", false],
  ["workers/rules", "../../shared/basics/hash.ts", true],
  ["workers/rules", "../../shared/adapters/redis/store.ts", false],
  ["workers/rules", "../context/risk.ts", false],
  ["workers/rules", "../in-process.ts", false],
  ["workers/rules", "../../cli/show.ts", false],
  ["workers/rules/catalog", "../../scorer/rubric.ts", false],
  ["workers/console/views", "../item-actions.ts", true],
  ["workers/console/views", "../../stages.ts", false],
  ["workers/gateway", "ioredis", false],
  ["shared/runtime", "bullmq", false],
  ["shared/adapters/bullmq", "bullmq", true],
  ["shared/adapters/bullmq", "ioredis", false],
  ["shared/adapters/redis", "ioredis", true],
  ["shared/adapters/redis", "openai", false],
  ["shared/adapters/redis", "../../../workers/index.ts", false],
  ...FLOORS.flatMap((floor, i) =>
    FLOORS.filter((other) => other !== floor).map((other) => [
      `shared/${floor}/part`,
      `../../${other}/file.ts`,
      FLOORS.indexOf(other) > i,
    ]),
  ),
];

test("the linter holds the directions of imports", () => {
  const cwd = folderWith({
    "biome.json": JSON.stringify({ overrides: JSON.parse(readFileSync("biome.json", "utf8")).overrides }),
    ...Object.fromEntries(
      IMPORTS.map(([folder, from], i) => [
        `${folder}/${i}.ts`,
        `import type { It } from "${from}";\nexport type Own = It;\n`,
      ]),
    ),
  });
  const { stdout } = spawnSync(
    resolve("node_modules/.bin/biome"),
    ["lint", "--reporter=github", "--max-diagnostics=none", "."],
    {
      cwd,
      encoding: "utf8",
    },
  );
  const isRefused = (i) => new RegExp(`noRestrictedImports,file=\\S*/${i}\\.ts`).test(stdout);
  expect(IMPORTS.map(([folder, from], i) => [folder, from, !isRefused(i)])).toEqual(IMPORTS);
});
