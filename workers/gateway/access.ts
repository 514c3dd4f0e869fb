import { hashOf } from "../../shared/basics/hash.ts";
import type { Access } from "../../shared/domain/api-route.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { PanelKey } from "../../shared/domain/panel-key.ts";
import { panelKey } from "../../shared/domain/panel-key.ts";
import { notForAPanel, Refusal } from "../../shared/domain/refusal.ts";
import type { User } from "../../shared/domain/review.ts";
import type { Config } from "../../shared/policy/config.ts";

export interface Caller {
  token: string;
  user: User | undefined;
  /** Undefined when the caller may use every one. */
  profiles?: string[];
  panel?: PanelKey;
  /** Throws for a profile that the caller may not use. */
  allow(profile: string): void;
}

/** Takes the Authorization header, and throws a Refusal unless it gives the access. */
export type Authorize = (header: string | undefined, access: Access) => Promise<Caller>;

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1)$/i;

/** Keys are looked up by their hashes, so the time that it takes tells nothing of a key. */
export function createAccess(config: Config, userOf: (token: string) => Promise<User | undefined>): Authorize {
  const { DRAFTGATE_API_KEYS, HOST } = config.environment;
  const keys = new Map<string, string[] | "all">([
    ...DRAFTGATE_API_KEYS.map((key) => [hashOf(key), "all"] as const),
    ...config.policy.api_keys.map(({ env, profiles }) => [hashOf(config.variable(env, "api_keys")), profiles] as const),
  ]);
  const panels = new Map(
    config.policy.api_keys
      .filter(({ panel }) => panel)
      .map(({ env, profiles: [profile = ""] }) => panelKey(config.variable(env, "api_keys"), profile))
      .map((key) => [key.name, key]),
  );
  if (keys.size === 0 && !LOOPBACK.test(HOST))
    throw new InputError(
      "invalid_config",
      `HOST is ${HOST}, which others can reach, so DRAFTGATE_API_KEYS must be set.`,
    );

  return async (header, access) => {
    const token = /^Bearer +(.+)$/i.exec(header ?? "")?.[1] ?? "";
    const profiles = keys.size === 0 ? "all" : keys.get(hashOf(token));
    const allow = (profile: string): void => {
      if (Array.isArray(profiles) && !profiles.includes(profile))
        throw new Refusal(
          403,
          "profile_not_allowed",
          `This API key may use only these values of profile: ${profiles.join(", ")}.`,
        );
    };
    const panel = panels.get(hashOf(token));
    if (panel && access !== "panel" && access !== "anyone") throw notForAPanel("use this route");
    const takesAKey = access === "panel" || access === "caller";
    if (access === "anyone" || (takesAKey && profiles) || (access === "operator" && profiles === "all"))
      return { token, user: undefined, allow, panel, profiles: Array.isArray(profiles) ? profiles : undefined };
    if (access === "operator" && profiles)
      throw new Refusal(
        403,
        "profile_not_allowed",
        "This route needs an API key that is not limited to some profiles.",
      );
    const user = token && !takesAKey ? await userOf(token) : undefined;
    if (!user) {
      const wanted =
        takesAKey || access === "operator" ? "a valid API key" : "a reviewer's token, from POST /v1/sessions,";
      throw new Refusal(401, "unauthorized", `Send ${wanted} in the header Authorization: Bearer KEY.`);
    }
    if (access !== "reviewer" && user.role !== "lead") throw new Refusal(403, "needs_lead", "Only a lead may do this.");
    return { token, user, allow };
  };
}
