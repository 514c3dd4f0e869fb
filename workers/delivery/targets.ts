import { webhookFor } from "../../shared/basics/webhook.ts";
import type { Destination } from "../../shared/domain/destination.ts";
import { InputError } from "../../shared/domain/input-error.ts";
import type { Config } from "../../shared/policy/config.ts";
import type { Message } from "./post.ts";

const TELEGRAM = "https://api.telegram.org";

/** Where deliveries go, with the secrets that it takes to get there. */
export interface Targets {
  signer: ReturnType<typeof webhookFor> | undefined;
  callbackHeaders: Message["headers"];
  known: Map<string, { destination: Destination; url: string; headers: Message["headers"] }>;
}

/** Reads every destination's variables, so that a missing one stops the start. */
export function targetsOf(config: Config): Targets {
  const { destinations, callback_headers_from_env } = config.policy.delivery;
  const { DRAFTGATE_WEBHOOK_SECRET } = config.environment;
  const signer = DRAFTGATE_WEBHOOK_SECRET ? webhookFor(DRAFTGATE_WEBHOOK_SECRET) : undefined;

  const headersOf = (names: Record<string, string>, setting: string): Message["headers"] =>
    Object.fromEntries(Object.entries(names).map(([header, name]) => [header, config.variable(name, setting)]));

  function urlOf({ name, kind, url, url_env, token_env = "" }: Destination): string {
    const setting = `delivery.destinations.${name}`;
    const given = url_env ? config.variable(url_env, `${setting}.url_env`) : url;
    const whole =
      kind === "telegram"
        ? `${(given ?? TELEGRAM).replace(/\/+$/, "")}/bot${config.variable(token_env, `${setting}.token_env`)}/sendMessage`
        : (given as string);
    if (!/^https?:$/.test(URL.parse(whole)?.protocol ?? ""))
      throw new InputError("invalid_config", `${url_env}, which ${setting} names, must hold a URL.`);
    return whole;
  }

  const callbackHeaders = headersOf(callback_headers_from_env, "delivery.callback_headers_from_env");
  const known = new Map(
    destinations.map((destination) => [
      destination.name,
      {
        destination,
        url: urlOf(destination),
        headers: headersOf(destination.headers_from_env, `delivery.destinations.${destination.name}.headers_from_env`),
      },
    ]),
  );

  return { signer, callbackHeaders, known };
}
