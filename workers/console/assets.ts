import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_FILE } from "../../shared/policy/files.ts";

export const ASSET_TYPES = {
  "review.css": "text/css",
  "clicks.js": "text/javascript",
  "typed.js": "text/javascript",
  "keys.js": "text/javascript",
  "icon.svg": "image/svg+xml",
};

export const readAsset = (name: string): string =>
  readFileSync(join(dirname(PACKAGE_FILE), "workers/console/assets", name), "utf8");
