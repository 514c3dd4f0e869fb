import { type Gateway, gatewayOn } from "../core/gateway.ts";
import type { Settings } from "./settings.ts";

/** Draftgate, called with the key. Only the service worker and the settings page do this, never a helpdesk's tab. */
export const gatewayAt = ({ address, key }: Pick<Settings, "address" | "key">): Gateway =>
  gatewayOn(async ({ method, path, body }, timeoutMs) => {
    const response = await fetch(address.replace(/\/+$/, "") + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(body !== undefined && { "content-type": "application/json" }) },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeoutMs),
    });
    return {
      status: response.status,
      body: await response.json().catch(() => undefined),
      retryAfterS: Number(response.headers.get("retry-after")) || undefined,
    };
  });
