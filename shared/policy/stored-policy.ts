import { LRUCache } from "lru-cache";
import { z } from "zod";
import { ProfileSettings, ProfileUploads } from "../domain/profile.ts";
import type { Config, PolicyParts } from "./config.ts";
import { partsOf } from "./config.ts";

/* Intake stores its policy under its version, and pins each check to it. Every stage then judges by that one. */

export const policyToStore = (config: Config): string => JSON.stringify(partsOf(config));

/** Another release may have stored it, so a setting that it lacks gets its default. */
const StoredProfiles = z.array(
  z.object({ ...ProfileSettings.shape, name: z.string(), uploads: ProfileUploads.optional() }),
);

/** The config under a pinned policy. Undefined when there is none, or this release cannot read it. */
export type PinnedConfig = (version: string | undefined) => Promise<Config | undefined>;

export function pinnedConfigs(own: Config, read: (version: string) => Promise<string | undefined>): PinnedConfig {
  const known = new LRUCache<string, Config>({ max: 20 });
  return async (version) => {
    if (version === undefined) return undefined;
    if (version === own.version) return own;
    if (!known.has(version)) {
      const parts: PolicyParts | undefined = JSON.parse((await read(version)) ?? "null") ?? undefined;
      const profiles = StoredProfiles.safeParse(parts?.profiles).data;
      if (parts && profiles) known.set(version, own.withPolicy({ ...parts, profiles }));
    }
    return known.get(version);
  };
}
