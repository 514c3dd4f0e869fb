import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Config } from "../shared/policy/config.ts";

/** Where the private Redis and the embedded history keep their files. */
export function dataFolder({ environment }: Config): string {
  const { DRAFTGATE_DATA, XDG_DATA_HOME = join(homedir(), ".local", "share") } = environment;
  return resolve(DRAFTGATE_DATA ?? join(XDG_DATA_HOME, "draftgate"));
}
