import type { Heartbeats } from "../domain/ports/heartbeats.ts";
import type { Config } from "../policy/config.ts";

/** The address of the review pages: by the policy's `public_url`, or else where a running gateway listens. */
export async function pagesUrl({ policy, environment }: Config, heartbeats: Heartbeats): Promise<string> {
  const gateway =
    policy.delivery.public_url ??
    (await heartbeats.members()).find(({ roles }) => roles.includes("gateway"))?.url ??
    `http://127.0.0.1:${environment.PORT || 8080}`;
  return `${gateway.replace(/\/+$/, "")}/review`;
}
