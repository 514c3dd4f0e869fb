import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { READER_LANGUAGES, textOf } from "../../shared/messages/catalog.ts";
import { PACKS } from "../../shared/reading/languages/packs.ts";
import { createGate } from "../../workers/index.ts";
import { folderWith } from "../support/fleet.ts";
import { blocksOf } from "../support/markdown.ts";
import { RUDE } from "../support/review.ts";

const SOURCES = ["cli", "workers", "shared"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));
const CODE = SOURCES.filter(({ path }) => !path.endsWith("packs.ts"))
  .map(({ text }) => text)
  .join("\n");
const catalogOf = (language) => JSON.parse(readFileSync(`shared/messages/catalogs/${language}.json`, "utf8"));

test("Russian stands in five source files at most", () => {
  expect(SOURCES.filter(({ text }) => /\p{Script=Cyrillic}/u.test(text)).length).toBeLessThanOrEqual(5);
});

test("every slot in the code has patterns, and every list of a pack is read", () => {
  const patterns = new Set(PACKS.flatMap((pack) => Object.keys(pack.patterns)));
  const slots = Array.from(CODE.matchAll(/<([a-z_]+\.[a-z_\d]+)>/g), ([, name]) => name);
  expect(slots.filter((name) => !patterns.has(name))).toEqual([]);
  // The code builds the names of some groups, such as the twelve months, in a loop.
  const looped = Array.from(CODE.matchAll(/<([a-z_]+)\.\$\{/g), ([, group]) => group);
  expect([...patterns].filter((name) => !slots.includes(name) && !looped.includes(name.split(".")[0]))).toEqual([]);
  expect(PACKS.flatMap((pack) => Object.keys(pack.phrases)).filter((name) => !CODE.includes(`"${name}"`))).toEqual([]);
});

test("a pack that covers the rules has every list of phrases", () => {
  const [english, ...others] = PACKS.filter(({ covers }) => covers.includes("rules"));
  for (const { phrases } of others) expect(Object.keys(phrases).sort()).toEqual(Object.keys(english.phrases).sort());
});

test.each(READER_LANGUAGES)("the catalog %s has every message", (language) => {
  expect(Object.keys(catalogOf(language))).toEqual(expect.arrayContaining(Object.keys(catalogOf("en"))));
});

test("a verdict keeps the keys by which its messages can be shown in another language", async () => {
  const { issues, route } = await createGate({ env: {} }).check(RUDE);
  expect(textOf(issues[0].wording.message, "en")).toBe(issues[0].message);
  for (const wording of [issues[0].wording.message, issues[0].wording.fix, ...route.wording])
    expect(textOf(wording, "ru")).toMatch(/\p{Script=Cyrillic}/u);
});

test("the manual's folder adds a language", () => {
  const root = folderWith();
  for (const name of ["dist", "package.json"]) cpSync(name, join(root, name), { recursive: true });
  for (const name of ["node_modules", "config"]) symlinkSync(resolve(name), join(root, name));
  const rows = [
    "Товар можна повернути протягом чотирнадцяти днів.",
    "Ви самі винні, що не повернули товар вчасно.",
  ].map((draft_reply) =>
    JSON.stringify({
      customer_message: "Скільки днів є на повернення товару?",
      retrieved_sources: [{ source_id: "kb", text: "Товар можна повернути протягом 14 днів." }],
      draft_reply,
    }),
  );
  const check = () =>
    execFileSync("sh", ["-c", `"${process.execPath}" dist/cli/main.js check - --json; true`], {
      cwd: root,
      input: rows.join("\n"),
      env: {},
      encoding: "utf8",
      stdio: "pipe",
    })
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .map(({ decision, audit, issues }) => [
        audit.language,
        decision === "send",
        issues.some(({ code }) => code === "customer_blame"),
      ]);
  expect(check()).toEqual([
    ["other", false, false],
    ["other", false, false],
  ]);

  const pack = join(root, "dist/shared/reading/languages/uk");
  mkdirSync(pack);
  for (const { kind, text } of blocksOf("docs/extending.md").filter(({ kind }) => kind.startsWith("json ")))
    writeFileSync(join(pack, `${kind.split(" ")[1]}.json`), text);
  expect(check()).toEqual([
    ["uk", true, false],
    ["uk", false, true],
  ]);
});
