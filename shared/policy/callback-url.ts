import type { Config } from "./config.ts";

/** Why a callback may not go to this URL, or undefined when it may. It never repeats the URL, which may hold a token. */
export function faultOfCallback(url: string, { environment }: Config): string | undefined {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    return "callback_url must be a URL that starts with http:// or https://.";
  if (parsed.username || parsed.password) return "callback_url must not hold a user name or password.";
  if (!environment.DRAFTGATE_CALLBACK_ORIGINS.includes(parsed.origin))
    return "callback_url is not on the allow-list. Add its scheme, host and port to DRAFTGATE_CALLBACK_ORIGINS.";
  return undefined;
}
