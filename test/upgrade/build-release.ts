// Builds the first release from the clone's git history, once for each machine.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const COMMIT = "9a77ae2";

export default function setup({ provide }) {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "draftgate", `release-${COMMIT}`);
  const stamp = join(folder, ".built");
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const archive = join(folder, "source.tar");
    try {
      execFileSync("git", ["archive", "--output", archive, COMMIT]);
    } catch (cause) {
      throw new Error(`These tests need the commit ${COMMIT}. In a shallow clone, run git fetch --unshallow.`, {
        cause,
      });
    }
    execFileSync("tar", ["-xf", archive], { cwd: folder });
    // The release's `prepare` script compiles it.
    execFileSync("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"], { cwd: folder, stdio: ["ignore", 2, 2] });
    writeFileSync(stamp, "");
  }
  provide("firstRelease", folder);
}
