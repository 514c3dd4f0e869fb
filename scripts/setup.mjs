// Runs `npm ci` when the dependencies are missing or the lock file has changed. It runs before anything is installed.
// Its arguments go to npm.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Draftgate needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(2);
}

const stamp = "node_modules/.lock-hash";
const hash = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== hash) {
  console.error("Installing dependencies…");
  const { status } = spawnSync(
    ["npm ci --include=dev --no-audit --no-fund --loglevel=error", ...process.argv.slice(2)].join(" "),
    {
      shell: true,
      stdio: ["ignore", 2, 2],
    },
  );
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, hash);
}
