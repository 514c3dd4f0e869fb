import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { parse, type ScalarTag, YAMLError } from "yaml";
import { InputError } from "../domain/input-error.ts";

export const PACKAGE_FILE: string = createRequire(import.meta.url).resolve("draftgate/package.json");
export const SHIPPED_CONFIG: string = join(dirname(PACKAGE_FILE), "config");

/** The operator's YAML file where there is one, else the shipped one. A file such as policy.yaml.txt is not passed over. */
export function configPath(folder: string, name: string): string {
  const own = join(folder, name);
  const found = [own, own.replace(/\.yaml$/, ".yml")].find(existsSync);
  if (found) return found;
  const isAlike = (file: string): boolean => file.toLowerCase().split(".")[0] === basename(name, ".yaml");
  const alike = existsSync(dirname(own)) && readdirSync(dirname(own)).find(isAlike);
  if (alike)
    throw new InputError("invalid_config", `${join(dirname(own), alike)} is not read. Name it ${basename(name)}.`);
  return join(SHIPPED_CONFIG, name);
}

/** By the error's code: why a file cannot be read, to follow its name. */
export const FILE_FAULTS: Partial<Record<string, string>> = {
  ENOENT: "does not exist.",
  EISDIR: "is a folder. Name a file.",
  EACCES: "cannot be read: permission denied.",
};

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    throw new InputError("invalid_config", `${path} ${FILE_FAULTS[code] ?? `cannot be read (${code}).`}`);
  }
}

/** With \n for every line end. */
export function textOfBytes(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new InputError("invalid_config", `${path} is not UTF-8. Save it as UTF-8.`);
  }
}

const readText = (path: string): string => textOfBytes(readBytes(path), path);

/** YAML would read +79005550142 and 0123 as numbers, and lose the plus and the zero. */
const PHONE_LIKE: ScalarTag = { tag: "!phone", default: true, test: /^(?:\+\d{5,}|0\d+)$/, resolve: (text) => text };

/** Text copied from a web page has no-break spaces, which YAML takes for letters. */
const withPlainSpaces = (text: string): string =>
  text.replace(/(?:^|[:,-])[ \u00a0]+/gm, (gap) => gap.replaceAll("\u00a0", " "));

export function parseYaml(text: string, path: string): unknown {
  if (/^\s*```/.test(text))
    throw new InputError("invalid_config", `${path} starts with a Markdown fence. Remove the lines with \`\`\`.`);
  try {
    return (
      parse(withPlainSpaces(text), { merge: true, logLevel: "error", customTags: (tags) => [PHONE_LIKE, ...tags] }) ??
      {}
    );
  } catch (error) {
    const cause =
      error instanceof YAMLError ? error.message.split("\n")[0]?.replace(/:$/, "") : (error as Error).message;
    const cure =
      error instanceof YAMLError && error.code === "DUPLICATE_KEY"
        ? `${/^[\w-]*/.exec(text.slice(error.pos[0]))?.[0] || "This setting"} stands earlier in the file too: merge the two.`
        : "Indent with spaces, and put quotes around text that holds a colon or starts with a sign such as @.";
    throw new InputError("invalid_config", `${path}: ${cause}. ${cure}`);
  }
}

export const readYaml = (path: string): unknown => parseYaml(readText(path), path);
