import { statSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../basics/hash.ts";
import { type JsonObject, valueAt } from "../basics/json.ts";
import { memoized } from "../basics/memoized.ts";
import { once } from "../basics/once.ts";
import { requireSoundRules } from "../domain/company-rule.ts";
import { InputError } from "../domain/input-error.ts";
import type { Policy } from "../domain/policy.ts";
import type { Profile } from "../domain/profile.ts";
import { inputReader } from "../domain/read-input.ts";
import type { Stamps } from "../domain/submission.ts";
import { STAGES } from "../domain/topology.ts";
import { type Environment, readEnvironment, type Variables } from "./environment.ts";
import { configPath, readYaml, SHIPPED_CONFIG } from "./files.ts";
import { pipelineHash, stampOf } from "./pipeline-hash.ts";
import { PolicyFile } from "./policy-file.ts";
import { overlay, profilesOf, requireKnownNames } from "./profiles.ts";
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

const readPolicy = inputReader(PolicyFile, "invalid_config");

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
  const profiles = profilesOf(policy, path);
  requireKnownNames(policy, profiles, path, ownCodes);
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
  return configOf(deployment, { version, prompts, subscriptions, profiles });
}

/** The same config, under which no model is asked. */
export const withoutModel = memoized((config: Config): Config => {
  const environment = { ...config.environment, DRAFTGATE_MODEL: undefined, DRAFTGATE_FALLBACK_MODEL: undefined };
  return configOf({ ...config, environment }, { ...partsOf(config), version: `${config.version}-builtin` });
});
