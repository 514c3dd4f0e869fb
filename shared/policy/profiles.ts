import { isObject, valueAt } from "../basics/json.ts";
import { requireSoundRules } from "../domain/company-rule.ts";
import { InputError } from "../domain/input-error.ts";
import { ISSUE_CODES } from "../domain/issue.ts";
import { type Profile, ProfileSettings } from "../domain/profile.ts";
import { inputReader } from "../domain/read-input.ts";
import type { PolicyFile } from "./policy-file.ts";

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

export function overlay(base: unknown, over: unknown, key = ""): unknown {
  if (over === null || over === undefined) return base;
  if (Array.isArray(base) && GROWING_LISTS.has(key)) return [...base, ...[over].flat()];
  if (!isObject(base) || !isObject(over)) return over;
  return Object.fromEntries(
    Object.keys({ ...base, ...over }).map((name) => [name, overlay(base[name], over[name], name)]),
  );
}

const readProfile = inputReader(ProfileSettings, "invalid_config");

const placeOf = (path: string, name: string): string =>
  name === "default" ? `${path}: ` : `${path}: in profiles.${name}, `;

/** Each profile, with what it has from the top level. */
export function profilesOf(policy: PolicyFile, path: string): Profile[] {
  const base = {
    ...Object.fromEntries(Object.entries(policy).filter(([key]) => key in ProfileSettings.shape)),
    context: { knowledge_base: policy.context.knowledge_base },
  };
  return Object.entries({ default: {}, ...policy.profiles }).map(([name, settings]) => {
    requireSoundRules(valueAt(settings, ["company_rules"]), placeOf(path, name));
    return { ...readProfile(overlay(base, settings), placeOf(path, name)), name };
  });
}

/** The codes of all the issues that a profile can raise, a library user's own aside. */
export const codesOf = ({ rubric, company_rules }: Profile): string[] => [
  ...new Set([...Object.keys(ISSUE_CODES), ...[...rubric, ...company_rules].map(({ id }) => id)]),
];

/** Throws an InputError when the file names an issue code or a profile that there is not. */
export function requireKnownNames(
  policy: PolicyFile,
  profiles: Profile[],
  path: string,
  ownCodes: readonly string[],
): void {
  for (const profile of profiles) {
    const codes = [...codesOf(profile), ...ownCodes];
    const unknown = Object.keys(profile.severities).find((code) => !codes.includes(code));
    if (unknown)
      throw new InputError(
        "invalid_config",
        `${placeOf(path, profile.name)}severities.${unknown} is not an issue code. Known: ${codes.join(", ")}.`,
      );
  }
  const missing = [...policy.api_keys, ...policy.delivery.destinations]
    .flatMap((each) => each.profiles ?? [])
    .find((name) => !profiles.some((profile) => profile.name === name));
  if (missing)
    throw new InputError(
      "invalid_config",
      `${path}: an API key or a destination names the profile "${missing}", which is not under profiles.`,
    );
}
