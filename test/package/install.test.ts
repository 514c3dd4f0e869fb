// Installs the last commit as a user would. It needs the npm registry.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { clientFor, fleetEnv, folderWith } from "../support/fleet.ts";
import { PASSWORD } from "../support/review.ts";

const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, maxBuffer: 1e8 });

const PROGRAM = `
import { createRequire } from "node:module";
import { createGate, type Decision } from "draftgate";
import { createClient } from "draftgate/client";

const request = ${JSON.stringify(GOOD)};
const here: Decision = (await createGate({ env: {} }).check(request)).decision;
const there = await createClient({ url: process.argv[2] ?? "" }).check(request);
const loaded = Object.keys(createRequire(import.meta.url).cache).filter((path) => /bullmq|ioredis|fastify/.test(path));
console.log(here, there.status, loaded.length);
`;

const SOURCES = {
  async "npm pack"() {
    const clone = folderWith();
    await run(clone, "git", "clone", resolve("."), ".");
    await run(clone, "npm", "ci", "--ignore-scripts");
    const [{ filename }] = JSON.parse((await run(clone, "npm", "pack", "--json", "--silent")).stdout);
    return join(clone, filename);
  },
  "a git URL": async () => `git+file://${resolve(".")}`,
};

test.each(Object.keys(SOURCES))(
  "from %s, the command, the pages with their history, the library and the client work",
  async (source) => {
    const { devDependencies } = JSON.parse((await run(".", "git", "show", "HEAD:package.json")).stdout);
    const folder = folderWith({
      "package.json": '{ "type": "module" }',
      "draft.json": JSON.stringify(GOOD),
      "program.ts": PROGRAM,
    });
    const installed = await run(folder, "npm", "install", "--engine-strict", await SOURCES[source]());
    expect(installed.stderr).not.toMatch(/EBADENGINE/);
    const files = readdirSync(join(folder, "node_modules/draftgate"), { recursive: true });
    expect(files.filter((name) => /^(?!node_modules).*(?:\btests?\b|fixtures|clone)/.test(name))).toEqual([]);

    const bin = join(folder, "node_modules/.bin/draftgate");
    expect((await run(folder, bin, "check", "draft.json")).stdout).toContain("SEND");
    await run(folder, bin, "init", "config");
    writeFileSync(join(folder, "config/policy.yaml"), "forbidden_phrases: [Saturdays]");
    const env = { PATH: process.env.PATH, ...fleetEnv({ DRAFTGATE_CONFIG: join(folder, "config") }) };
    const fleet = spawn(bin, ["up"], { env });
    onTestFinished(() => fleet.kill("SIGKILL"));
    const { url } = JSON.parse((await once(createInterface({ input: fleet.stdout }), "line"))[0]);
    const client = clientFor(url);
    const { check_id, issues } = await client.check(GOOD);
    expect(issues).toMatchObject([{ code: "forbidden_phrase" }]);
    expect((await client.post("/v1/previews", GOOD)).body.issues).toEqual(issues);
    execFileSync(bin, ["user", "add", "lead", "--role", "lead", "--password-stdin"], { env, input: PASSWORD });
    const { token } = (await client.post("/v1/sessions", { name: "lead", password: PASSWORD })).body;
    const history = async () => (await client.get("/review/history", { cookie: `draftgate_session=${token}` })).raw;
    await expect.poll(history, { timeout: 30_000 }).toContain(check_id);
    const page = (await client.get("/review")).raw;
    expect((await client.get(/href="([^"]+\.css[^"]*)"/.exec(page)[1])).headers.get("content-type")).toContain(
      "text/css",
    );

    await run(
      folder,
      "npm",
      "install",
      ...["typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`),
    );
    await run(
      folder,
      "npx",
      "tsc",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      "--types",
      "node",
      "program.ts",
    );
    expect((await run(folder, process.execPath, "program.js", url)).stdout).toBe("send done 0\n");
  },
);
