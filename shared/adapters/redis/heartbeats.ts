import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { repeat } from "../../basics/repeat.ts";
import type { Heartbeats, Member } from "../../domain/ports/heartbeats.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { scriptsOn } from "./script.ts";

const PAUSE_MS = 5000;
const SILENCE_MS = 15_000;

/** The time is Redis's own, so that a machine with a wrong clock is still counted. */
const CLOCK = `local key, now = prefix .. 'heartbeats', redis.call('TIME')[1] * 1000`;

/** Lists `texts.member` as live now. The removal comes first, since a Redis that is out of memory lets a script go on once it has written. */
const BEAT = `${CLOCK}
redis.call('ZREMRANGEBYSCORE', key, '-inf', now - args.silence_ms)
redis.call('ZADD', key, now, texts.member)
redis.call('PEXPIRE', key, args.silence_ms)`;

const LEAVE = `redis.call('ZREM', prefix .. 'heartbeats', texts.member)`;

/** Gives the members that were heard of within `args.silence_ms`. */
const MEMBERS = `${CLOCK}
return redis.call('ZRANGEBYSCORE', key, now - args.silence_ms + 1, '+inf')`;

export function createHeartbeats(connections: Connections, config: Config): Heartbeats {
  const script = scriptsOn(connections, config);
  const beat = script<void>("beat", BEAT);
  const leave = script<void>("leave", LEAVE);
  const members = script<string[]>("members", MEMBERS);
  const terms = { silence_ms: SILENCE_MS };

  return {
    async beat(roles, url, signal) {
      const member = JSON.stringify({
        id: randomUUID(),
        host: hostname(),
        roles,
        url,
        has_database: config.environment.DATABASE_URL !== undefined,
        policy_version: config.version,
        model: config.environment.DRAFTGATE_MODEL ?? "builtin",
      } satisfies Member);
      await repeat(PAUSE_MS, signal, () => beat(terms, { member }));
      await leave({}, { member }).catch(() => {});
    },
    members: async () => (await members(terms)).map((member) => JSON.parse(member)),
  };
}
