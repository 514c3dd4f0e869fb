import { stringify } from "yaml";
import { hashOf } from "../../shared/basics/hash.ts";
import { isObject } from "../../shared/basics/json.ts";
import { SETTING_NAMES, type SettingName } from "../../shared/domain/policy-edits.ts";
import type { Config } from "../../shared/policy/config.ts";

/** One setting of one profile, as it is and as it would be. */
export interface SettingChange {
  profile: string;
  setting: SettingName | "uploads";
  removed: string[];
  added: string[];
}

/** A setting as short lines, each of which stands or falls by itself. */
function linesOf(value: unknown): string[] {
  if (Array.isArray(value))
    return value.map((each) =>
      typeof each === "string" ? each : stringify(each, { collectionStyle: "flow", lineWidth: 0 }).trim(),
    );
  if (!isObject(value)) return [String(value)];
  return Object.entries(value).flatMap(([key, inner]) => linesOf(inner).map((line) => `${key}: ${line}`));
}

/** What differs between two configs. What a profile only has from the default one is listed there alone. */
export function changesBetween(now: Config, wanted: Config): SettingChange[] {
  const all = now.profileNames.flatMap((profile) =>
    [...SETTING_NAMES, "uploads" as const].map((setting): SettingChange => {
      const [before = [], after = []] = [now, wanted].map((config) =>
        setting === "uploads"
          ? (config.profile(profile).uploads ?? []).map(({ name, hash }) => `${name} (${hash.slice(0, 6)})`)
          : linesOf(config.profile(profile)[setting]),
      );
      return {
        profile,
        setting,
        removed: before.filter((line) => !after.includes(line)),
        added: after.filter((line) => !before.includes(line)),
      };
    }),
  );
  const isInherited = ({ profile, ...change }: SettingChange): boolean =>
    profile !== "default" && all.some((other) => hashOf(other) === hashOf({ ...change, profile: "default" }));
  return all.filter((change) => change.removed.length + change.added.length > 0 && !isInherited(change));
}
