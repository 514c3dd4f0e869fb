import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../basics/hash.ts";
import { valueAt } from "../basics/json.ts";
import {
  type EditableSettings,
  type Edits,
  NO_EDITS,
  SETTING_NAMES,
  type SettingName,
  type Upload,
} from "../domain/policy-edits.ts";
import type { Policies } from "../domain/ports/policies.ts";
import type { Config } from "./config.ts";
import { partsOf } from "./config.ts";
import type { PolicyFile } from "./policy-file.ts";
import { profilesOf } from "./profiles.ts";

/** A profile's own uploads. One with no knowledge base of its own has those of the default profile. */
export function uploadsOf(
  name: string,
  { policy }: Config,
  { uploads }: Edits,
): { files: Upload[]; isInherited: boolean } {
  const own = uploads[name] ?? [];
  const hasOwn = name === "default" || own.length > 0 || valueAt(policy.profiles[name], ["context", "knowledge_base"]);
  return hasOwn ? { files: own, isInherited: false } : { files: uploads.default ?? [], isInherited: true };
}

/** The config with the leads' edits laid over its file. Edits of a profile that the file no longer has are passed over. */
export function withEdits(config: Config, edits: Edits): Config {
  const { policy } = config;
  if (policy.forms === "read_only" || isDeepStrictEqual(edits, NO_EDITS)) return config;
  const layers = Object.entries(policy.profiles).map(([name, own]) => [
    name,
    { ...own, ...(name !== "default" && edits.settings[name]) },
  ]);
  const edited = { ...policy, ...edits.settings.default, profiles: Object.fromEntries(layers) } as PolicyFile;
  const profiles = profilesOf(edited, "The policy").map((profile) => {
    const { files } = uploadsOf(profile.name, config, edits);
    return files.length > 0 ? { ...profile, uploads: files.map(({ name, hash }) => ({ name, hash })) } : profile;
  });
  return config.withPolicy({ ...partsOf(config), profiles, version: hashOf([config.version, edits]).slice(0, 12) });
}

/** What a profile's form shows. Its lists leave out what they have from the default profile, which only that one can change. */
export function settingsOf(config: Config, name: string): EditableSettings {
  const { forbidden_phrases, company_rules, allow, severities, thresholds, shadow, auto_send } = config.profile(name);
  const base = name === "default" ? undefined : config.profile();
  return {
    forbidden_phrases: forbidden_phrases.slice(base?.forbidden_phrases.length),
    company_rules: company_rules.slice(base?.company_rules.length),
    allow: {
      contacts: allow.contacts.slice(base?.allow.contacts.length),
      links: allow.links.slice(base?.allow.links.length),
      values: allow.values.slice(base?.allow.values.length),
    },
    ...{ severities, thresholds, shadow, auto_send },
  };
}

const isSame = (a: unknown, b: unknown): boolean => hashOf(a) === hashOf(b);

/** A profile keeps only what differs from the default profile here, so that it goes on following that one in the rest. */
const KEPT_AS_DIFFERENCES: SettingName[] = ["severities", "auto_send"];

/** The edits after a profile's form is saved, and the settings that this changes. One that is as in the file goes back to the file. */
export function editsAfter(
  file: Config,
  edits: Edits,
  name: string,
  wanted: EditableSettings,
): { edits: Edits; changed: SettingName[] } {
  const now = withEdits(file, edits);
  const withOwn = (own: Edits["settings"][string]): Edits => {
    const { [name]: _, ...others } = edits.settings;
    return { ...edits, settings: Object.keys(own ?? {}).length > 0 ? { ...others, [name]: own } : others };
  };
  const changed = SETTING_NAMES.filter((setting) => !isSame(settingsOf(now, name)[setting], wanted[setting]));
  const inFile = settingsOf(withEdits(file, withOwn(undefined)), name);
  const own = { ...edits.settings[name] };
  for (const setting of changed) {
    const isDifference = name !== "default" && KEPT_AS_DIFFERENCES.includes(setting);
    const differs = ([key, value]: [string, unknown]): boolean =>
      !isSame(valueAt(now.profile()[setting], [key]), value);
    if (isSame(inFile[setting], wanted[setting])) delete own[setting];
    else
      own[setting] = isDifference
        ? Object.fromEntries(Object.entries(wanted[setting]).filter(differs))
        : wanted[setting];
  }
  return { edits: withOwn(own), changed };
}

/** Gives the config as it is now. A new version counts from the very next call, in every process. */
export type CurrentConfig = () => Promise<Config>;

export function currentConfigs(file: Config, policies: Pick<Policies, "head" | "version">): CurrentConfig {
  let known: { head: string | null; config: Config } = { head: null, config: file };
  return async () => {
    if (file.policy.forms === "read_only") return file;
    const head = await policies.head();
    if (head === known.head) return known.config;
    const config = withEdits(file, (await policies.version())?.edits ?? NO_EDITS);
    known = { head, config };
    return config;
  };
}
