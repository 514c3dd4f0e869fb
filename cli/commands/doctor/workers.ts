import { createInspector, type Wait } from "../../../shared/adapters/bullmq/inspect.ts";
import type { Connections } from "../../../shared/adapters/redis/connections.ts";
import { createHeartbeats } from "../../../shared/adapters/redis/heartbeats.ts";
import { countPending } from "../../../shared/adapters/redis/redis-state.ts";
import type { Member } from "../../../shared/domain/ports/heartbeats.ts";
import { CHECKING_ROLES, type Role } from "../../../shared/domain/topology.ts";
import type { Config } from "../../../shared/policy/config.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

function role(name: Role, members: Member[]): Finding {
  const live = members.filter(({ roles }) => roles.includes(name)).length;
  return live > 0 ? ok(name, `${live} live.`) : fail(name, `No live worker. Start one: draftgate worker ${name}`);
}

function sameSettings(members: Member[], { version, environment }: Config): Finding {
  const model = environment.DRAFTGATE_MODEL ?? "builtin";
  const others = members.filter((member) => member.policy_version !== version || member.model !== model);
  if (others.length === 0) return ok("settings", "Every worker has this policy and model.");
  const names = new Set(others.map((each) => `${each.roles.join("+")} (${each.policy_version}, ${each.model})`));
  return warn(
    "settings",
    `Another policy or model than ${version}, ${model} runs in: ${[...names].join(", ")}. Restart them with the same settings.`,
  );
}

function backlog(pending: number, waits: Wait[], { environment }: Config): Finding {
  if (pending >= environment.DRAFTGATE_MAX_BACKLOG)
    return fail(
      "backlog",
      `${pending} pending, which is DRAFTGATE_MAX_BACKLOG, so intake answers 503. Add workers, or pause the sender.`,
    );
  const late = waits.filter(
    ({ state, seconds }) => state === "waiting" && seconds * 1000 > environment.DRAFTGATE_DEADLINE_MS / 2,
  );
  if (late.length === 0) return ok("backlog", `${pending} pending.`);
  const list = late.map(({ queue, seconds }) => `${Math.round(seconds)} s in ${queue}`).join(", ");
  return warn("backlog", `${pending} pending, and jobs have waited ${list}. Add workers there.`);
}

export async function examineWorkers(connections: Connections, config: Config): Promise<Finding[]> {
  const members = await createHeartbeats(connections, config).members();
  const waiting = backlog(await countPending(connections), await createInspector(connections).oldest(), config);
  if (members.length === 0) {
    const prefix = config.environment.DRAFTGATE_PREFIX;
    const cure = "Start them with `draftgate up`, or check REDIS_URL and DRAFTGATE_PREFIX.";
    return [fail("workers", `None is live under the prefix ${prefix}. ${cure}`), waiting];
  }
  return [...CHECKING_ROLES.map((name) => role(name, members)), sameSettings(members, config), waiting];
}
