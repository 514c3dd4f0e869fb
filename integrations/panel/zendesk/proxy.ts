import type { Transport } from "../core/gateway.ts";
import type { ZendeskClient } from "./client.ts";

/** Zendesk's proxy fills placeholders in a request. Escaped, a reply's own braces reach Draftgate as they were typed. */
const withoutPlaceholders = (json: string): string =>
  json.replace(/\{\{+/g, (braces) => "\\u007b".repeat(braces.length));

/** Calls go through Zendesk's proxy, which puts the key in. It never reaches the agent's browser. */
export const throughProxy =
  (client: ZendeskClient, host: string): Transport =>
  ({ method, path, body }, timeoutMs) =>
    client
      .request({
        url: `https://${host.trim().replace(/^https?:\/\/|\/+$/g, "")}${path}`,
        type: method,
        headers: { Authorization: "Bearer {{setting.key}}" },
        secure: true,
        autoRetry: false,
        timeout: timeoutMs,
        ...(body !== undefined && { contentType: "application/json", data: withoutPlaceholders(JSON.stringify(body)) }),
      })
      .then(
        (answer) => ({ status: 200, body: answer }),
        (failure?: { status?: number; responseJSON?: unknown }) => ({
          status: failure?.status ?? 0,
          body: failure?.responseJSON,
        }),
      );
