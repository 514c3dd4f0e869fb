// Builds both shells into dist/. An argument names Draftgate's host, to be listed in the Zendesk app's manifest.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { zipSync } from "fflate";

/** Each file's content, by its path in the zip. */
type Files = Record<string, Uint8Array>;

const HERE = fileURLToPath(new URL(".", import.meta.url));
const OUT = join(HERE, "dist");

const read = (path: string): Buffer => readFileSync(join(HERE, path));
const { version } = JSON.parse(read("../../package.json").toString());

function bundled(entry: string): Uint8Array {
  const { outputFiles } = buildSync({
    entryPoints: [join(HERE, entry)],
    bundle: true,
    write: false,
    target: "chrome120",
    loader: { ".css": "text" },
  });
  return Buffer.concat(outputFiles.map(({ contents }) => contents));
}

const manifestOf = (shell: string): { version: string; domainWhitelist?: string[] } => ({
  ...JSON.parse(read(`${shell}/manifest.json`).toString()),
  version,
});

const asJson = (value: unknown): Buffer => Buffer.from(JSON.stringify(value, null, 2));

function write(path: string, content: Uint8Array): void {
  mkdirSync(dirname(join(OUT, path)), { recursive: true });
  writeFileSync(join(OUT, path), content);
}

const zendeskManifest = manifestOf("zendesk");
const hosts = process.argv.slice(2);
const notHost = hosts.find((host) => !/^[a-z\d][a-z\d.-]*$/i.test(host));
if (notHost !== undefined) {
  console.error(`"${notHost}" is no host name. Give one such as draftgate.example.com, or nothing.`);
  process.exit(2);
}
if (hosts.length > 0) zendeskManifest.domainWhitelist = hosts;

const zendesk: Files = {
  "manifest.json": asJson(zendeskManifest),
  "assets/iframe.html": read("zendesk/iframe.html"),
  "assets/app.js": bundled("zendesk/app.tsx"),
  "assets/logo-small.png": read("icon.png"),
  "translations/en.json": read("zendesk/translations/en.json"),
  "translations/ru.json": read("zendesk/translations/ru.json"),
};

const extension: Files = {
  "manifest.json": asJson(manifestOf("extension")),
  "worker.js": bundled("extension/worker.ts"),
  "page.js": bundled("extension/page/page.ts"),
  "picker.js": bundled("extension/options/picker.ts"),
  "options.js": bundled("extension/options/options.tsx"),
  "options.html": read("extension/options/options.html"),
  "options.css": read("extension/options/options.css"),
  "icon.png": read("icon.png"),
};

rmSync(OUT, { recursive: true, force: true });
write("draftgate-zendesk.zip", zipSync(zendesk));
write("draftgate-extension.zip", zipSync(extension));
for (const [path, content] of Object.entries(extension)) write(join("extension", path), content);
console.log(`Built draftgate-zendesk.zip, draftgate-extension.zip and extension/ in ${relative(".", OUT)}.`);
