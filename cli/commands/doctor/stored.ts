import { spentKey } from "../../../shared/adapters/models/guard.ts";
import type { Connections } from "../../../shared/adapters/redis/connections.ts";
import { createControlStore } from "../../../shared/adapters/redis/controls.ts";
import { redisCounters } from "../../../shared/adapters/redis/counters.ts";
import { createOutbox } from "../../../shared/adapters/redis/outbox.ts";
import type { Controls } from "../../../shared/domain/controls.ts";
import type { Outbox } from "../../../shared/domain/ports/outbox.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const LOOKED_AT = 100;

async function deliveries(outbox: Outbox): Promise<Finding> {
  const [{ waiting, dead }, [failing]] = await Promise.all([outbox.sizes(), outbox.failing(LOOKED_AT)]);
  if (!failing && dead === 0) return ok("outbox", `${waiting} waiting.`);
  const why = failing ? ` A try for ${failing.target} failed: ${failing.failure}` : "";
  return warn("outbox", `${waiting} waiting, and ${dead} given up.${why} Run \`draftgate deliveries list\`.`);
}

function autoSend({ stop, certificates }: Controls): Finding {
  if (stop) return warn("auto-send", `${stop.by} stopped it at ${stop.at}. A lead resumes it at /review/controls.`);
  const revoked = [...certificates].flatMap(([profile, { revocation }]) => (revocation ? [profile] : []));
  return revoked.length > 0
    ? warn("auto-send", `Revoked for ${revoked.join(", ")}. Mend the cause, and run \`draftgate certify\`.`)
    : ok("auto-send", "Neither stopped nor revoked.");
}

function spend(spent_usd: number, cap_usd: number): Finding {
  const use = `$${spent_usd.toFixed(2)} of $${cap_usd} today.`;
  return spent_usd < cap_usd
    ? ok("spend", use)
    : fail("spend", `${use} Checks go to review until midnight UTC, unless you raise models.daily_cap_usd.`);
}

/** Stored state that can hold work back in a healthy fleet: failing deliveries, a stop of auto-send, the daily cap. */
export async function examineStored(connections: Connections, config: Config): Promise<Finding[]> {
  const { daily_cap_usd } = config.policy.models;
  const [spent_usd = 0] = await redisCounters(connections, config, "model").get([spentKey()]);
  return [
    await deliveries(createOutbox(connections, config)),
    autoSend(await createControlStore(connections, config).read()),
    ...(daily_cap_usd ? [spend(spent_usd, daily_cap_usd)] : []),
  ];
}
