import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../basics/hash.ts";
import { isObject, type JsonObject, valueAt } from "../basics/json.ts";
import { memoized } from "../basics/memoized.ts";
import { once } from "../basics/once.ts";
import { requireSoundRules } from "../domain/company-rule.ts";
import { InputError } from "../domain/input-error.ts";
import { ISSUE_CODES } from "../domain/issue.ts";
import type { Policy } from "../domain/policy.ts";
import type { Profile } from "../domain/profile.ts";
import { ProfileSettings } from "../domain/profile.ts";
import { inputReader } from "../domain/read-input.ts";
import type { Stamps } from "../domain/submission.ts";
import { STAGES } from "../domain/topology.ts";
import { type Environment, readEnvironment, type Variables } from "./environment.ts";
import { configPath, readYaml, SHIPPED_CONFIG } from "./files.ts";
import { pipelineHash, stampOf } from "./pipeline-hash.ts";
import { PolicyFile } from "./policy-file.ts";
import { loadPrompts, type Prompts } from "./prompts.ts";

export interface Config extends Policy {
  folder: string;
  environment: Environment;
  policy: PolicyFile;
  prompts: Prompts;
  /** What this process would write on each stage's outcome. */
  stamps(): Stamps;
  /** What a certificate for the profile is bound to. `stamps` are those of the stages that ran elsewhere. */
  pipelineHash(profile: Profile, stamps?: Stamps): string;
  /** The same deployment under another policy. */
  withPolicy(parts: PolicyParts): Config;
  /** The value of a variable that the policy names. Throws an InputError when it is not set. */
  variable(name: string, setting: string): string;
}

/** The part of the settings that a check is pinned to. It holds no address and no credential. */
export interface PolicyParts extends Pick<Config, "version" | "prompts" | "subscriptions"> {
  profiles: Profile[];
}

export interface ConfigOptions {
  /** Takes the place of `process.env`. */
  env?: Variables;
  /** Takes the place of the config folder's policy.yaml. */
  policyFile?: string;
  /** Settings laid over policy.yaml. */
  policy?: JsonObject;
}

/** A profile adds to these lists, and replaces any other. */
const GROWING_LISTS = new Set([
  "forbidden_phrases",
  "company_rules",
  "forbidden_actions",
  "rubric",
  "contacts",
  "values",
  "links",
  "billing",
  "legal",
  "security",
  "technical",
]);

function overlay(base: unknown, over: unknown, key = ""): unknown {
  if (over === null || over === undefined) return base;
  if (Array.isArray(base) && GROWING_LISTS.has(key)) return [...base, ...[over].flat()];
  if (!isObject(base) || !isObject(over)) return over;
  return Object.fromEntries(
    Object.keys({ ...base, ...over }).map((name) => [name, overlay(base[name], over[name], name)]),
  );
}

const readPolicy = inputReader(PolicyFile, "invalid_config");
const readProfile = inputReader(ProfileSettings, "invalid_config");

function profilesOf(policy: PolicyFile, path: string, ownCodes: readonly string[]): Map<string, Profile> {
  const base = {
    ...Object.fromEntries(Object.entries(policy).filter(([key]) => key in ProfileSettings.shape)),
    context: { knowledge_base: policy.context.knowledge_base },
  };
  const entries = Object.entries({ default: {}, ...policy.profiles }).map(([name, settings]): [string, Profile] => {
    const place = name === "default" ? `${path}: ` : `${path}: in profiles.${name}, `;
    requireSoundRules(valueAt(settings, ["company_rules"]), place);
    const profile = readProfile(overlay(base, settings), place);
    const codes = [
      ...Object.keys(ISSUE_CODES),
      ...ownCodes,
      ...[...profile.rubric, ...profile.company_rules].map(({ id }) => id),
    ];
    const unknown = Object.keys(profile.severities).find((code) => !codes.includes(code));
    if (unknown)
      throw new InputError(
        "invalid_config",
        `${place}severities.${unknown} is not an issue code. Known: ${codes.join(", ")}.`,
      );
    return [name, { ...profile, name }];
  });
  const profiles = new Map(entries);
  const missing = [...policy.api_keys, ...policy.delivery.destinations]
    .flatMap((each) => each.profiles ?? [])
    .find((name) => !profiles.has(name));
  if (missing)
    throw new InputError(
      "invalid_config",
      `${path}: an API key or a destination names the profile "${missing}", which is not under profiles.`,
    );
  return profiles;
}

type Deployment = Pick<Config, "folder" | "environment" | "policy" | "stamps" | "variable">;

function configOf(deployment: Deployment, { profiles: list, ...parts }: PolicyParts): Config {
  const profiles = new Map(list.map((profile) => [profile.name, profile]));
  const ownHash = memoized((profile: Profile) => pipelineHash(profile, parts.prompts, deployment.stamps()));
  return {
    ...deployment,
    ...parts,
    profileNames: [...profiles.keys()],
    profile(name = "default") {
      const profile = profiles.get(name);
      if (!profile)
        throw new InputError("invalid_request", `profile must be one of: ${[...profiles.keys()].join(", ")}.`);
      return profile;
    },
    profileOrDefault: (name = "default") => (profiles.get(name) ?? profiles.get("default")) as Profile,
    pipelineHash(profile, stamps) {
      const all = { ...deployment.stamps(), ...stamps };
      return isDeepStrictEqual(all, deployment.stamps()) ? ownHash(profile) : pipelineHash(profile, parts.prompts, all);
    },
    withPolicy: (other) => configOf(deployment, other),
  };
}

/** A config as plain data, which can go to another thread. */
export interface ConfigData extends Pick<Config, "folder" | "environment" | "policy"> {
  stamps: Stamps;
  parts: PolicyParts;
}

export const partsOf = ({ version, prompts, subscriptions, profileNames, profile }: Config): PolicyParts => ({
  version,
  prompts,
  subscriptions,
  profiles: profileNames.map((name) => profile(name)),
});

export function configToData(config: Config): ConfigData {
  const { folder, environment, policy, stamps } = config;
  return { folder, environment, policy, stamps: stamps(), parts: partsOf(config) };
}

/** Such a config only judges, so it has none of the variables that the policy names. */
export const configFromData = ({ stamps, parts, ...deployment }: ConfigData): Config =>
  configOf({ ...deployment, stamps: () => stamps, variable: () => "" }, parts);

/** Reads the environment and the config folder. `ownCodes` are the issue codes of a library user's rules. */
export function loadConfig(
  { env = process.env, policy: over, policyFile }: ConfigOptions = {},
  ownCodes: readonly string[] = [],
): Config {
  const environment = readEnvironment(env);
  const folder = resolve(environment.DRAFTGATE_CONFIG ?? SHIPPED_CONFIG);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError("invalid_config", `DRAFTGATE_CONFIG must name a folder, and ${folder} is not one.`);
  if (environment.DRAFTGATE_FALLBACK_MODEL && !environment.DRAFTGATE_MODEL) {
    throw new InputError(
      "invalid_config",
      "DRAFTGATE_FALLBACK_MODEL is set without DRAFTGATE_MODEL. Set the primary model too.",
    );
  }
  const path = policyFile ?? configPath(folder, "policy.yaml");
  const written = overlay(readYaml(path), over);
  requireSoundRules(valueAt(written, ["company_rules"]), `${path}: `);
  const policy = readPolicy(written, `${path}: `);
  const profiles = profilesOf(policy, path, ownCodes);
  const prompts = loadPrompts(folder);
  const subscriptions = policy.delivery.destinations.map(({ name, kind, events, decisions, teams, profiles }) => ({
    name,
    kind,
    events,
    decisions,
    teams,
    profiles,
  }));
  const deployment: Deployment = {
    folder,
    environment,
    policy,
    stamps: once(() => Object.fromEntries(STAGES.map((stage) => [stage, stampOf(stage, { policy, environment })]))),
    variable(name, setting) {
      const value = env[name];
      if (!value)
        throw new InputError(
          "invalid_config",
          `${path}: ${setting} names the environment variable ${name}, which is not set.`,
        );
      return value;
    },
  };
  const version = hashOf([policy, prompts]).slice(0, 12);
  return configOf(deployment, { version, prompts, subscriptions, profiles: [...profiles.values()] });
}
