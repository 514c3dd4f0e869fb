import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../shared/domain/input-error.ts";
import { SHIPPED_CONFIG } from "../../shared/policy/files.ts";
import { printList } from "../output/lists.ts";

const FOLDERS = ["prompts", "contracts", "knowledge", "examples"];

const shippedFiles = (): string[] => [
  "policy.yaml",
  ...FOLDERS.flatMap((folder) =>
    readdirSync(join(SHIPPED_CONFIG, folder), { recursive: true, encoding: "utf8" })
      .map((name) => join(folder, name))
      .filter((name) => statSync(join(SHIPPED_CONFIG, name)).isFile())
      .sort(),
  ),
];

/** Writes nothing when the folder already has one of the files. */
export function init(folder: string): void {
  const names = shippedFiles();
  const taken = [...names, "policy.yml"].map((name) => join(folder, name)).find(existsSync);
  if (taken)
    throw new InputError("invalid_config", `${taken} already exists, so nothing was written. Name a new folder.`);
  for (const name of names) {
    const path = join(folder, name);
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, readFileSync(join(SHIPPED_CONFIG, name)), { flag: "wx" });
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new InputError("invalid_config", `Cannot write ${path} (${code}). Name another folder.`);
    }
  }
  printList(
    ["file written"],
    names.map((name) => [join(folder, name)]),
  );
  console.log(`\nEdit ${join(folder, "policy.yaml")}, and set DRAFTGATE_CONFIG=${resolve(folder)}`);
}
