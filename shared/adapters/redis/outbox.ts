import type { Delivery, Outbox } from "../../domain/ports/outbox.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { scriptsOn } from "./script.ts";

const NAMES = `
local outbox, dead = P .. 'outbox', P .. 'dead'
local function place(id)
  local owner, name = string.match(id, '^([^-]*)-?(.*)')
  return record(owner), 'delivery:' .. name
end`;

const FUNCTIONS = `${NAMES}
redis.call('ZREMRANGEBYSCORE', dead, '-inf', a.now - a.texts_ms)
`;

const TAKE = `
local ids = redis.call('ZRANGEBYSCORE', P .. 'outbox', '-inf', a.now, 'LIMIT', 0, a.most)
for _, id in ipairs(ids) do redis.call('ZADD', P .. 'outbox', a.now + a.lease_ms, id) end
return ids`;

const BEGIN = `${FUNCTIONS}
local state = redis.call('ZSCORE', outbox, a.id) and redis.call('HGET', place(a.id))
if not state then redis.call('ZREM', outbox, a.id) end
return state`;

const SETTLE = `${FUNCTIONS}
local key, field = place(a.id)
if redis.call('ZREM', outbox, a.id) == 0 or redis.call('EXISTS', key) == 0 then return end
redis.call('HSET', key, field, ARGV[2])
if a.retry_at then redis.call('ZADD', outbox, a.retry_at, a.id)
elseif a.failure then
  redis.call('ZADD', dead, a.now, a.id)
  redis.call('PEXPIRE', dead, a.texts_ms)
end`;

const LIST_DEAD = `${FUNCTIONS}
local found = {}
for _, id in ipairs(redis.call('ZREVRANGE', dead, a.offset, a.offset + a.limit - 1)) do
  local state = redis.call('HGET', place(id))
  if state then found[#found + 1] = {id, state} else redis.call('ZREM', dead, id) end
end
return {redis.call('ZCARD', dead), found}`;

const LIST_WAITING = `${NAMES}
local found = {}
for _, id in ipairs(redis.call('ZREVRANGE', outbox, 0, a.most - 1)) do
  local state = redis.call('HGET', place(id))
  if state then found[#found + 1] = {id, state} end
end
return found`;

/** ARGV: an id, or nothing for a part of all. Gives how many it took, and how many of those still had a record. */
const REPLAY = `${FUNCTIONS}
local taken, replayed = 0, 0
for _, id in ipairs(ARGV[2] and {ARGV[2]} or redis.call('ZRANGEBYSCORE', dead, '-inf', a.before, 'LIMIT', 0, 500)) do
  if redis.call('ZREM', dead, id) == 1 then
    local key, field = place(id)
    local state = redis.call('HGET', key, field)
    taken = taken + 1
    if state then
      redis.call('HSET', key, field, cjson.encode({at = cjson.decode(state).at, since = a.now, attempts = 0}))
      replayed = replayed + redis.call('ZADD', outbox, a.now, id)
    end
  end
end
return {taken, replayed}`;

/** ARGV: an id, or nothing for all. */
const DROP = `${FUNCTIONS}
if ARGV[2] then return redis.call('ZREM', dead, ARGV[2]) end
return redis.call('ZREMRANGEBYSCORE', dead, '-inf', '+inf')`;

const SIZES = `return {redis.call('ZCARD', P .. 'outbox'), redis.call('ZCOUNT', P .. 'dead', a.now - a.texts_ms, '+inf')}`;

function deliveryOf(id: string, state: string): Delivery {
  const [record_id, event, target] = id.split("-");
  return { id, record_id, event, target, ...JSON.parse(state) };
}

export function createOutbox(connections: Connections, config: Config): Outbox {
  const script = scriptsOn(connections, config);
  const take = script<string[]>("takeDeliveries", TAKE);
  const begin = script<string | null>("beginDelivery", BEGIN);
  const settle = script<void>("settleDelivery", SETTLE);
  const listDead = script<[number, [string, string][]]>("listDead", LIST_DEAD);
  const listWaiting = script<[string, string][]>("listWaiting", LIST_WAITING);
  const replay = script<[number, number]>("replayDead", REPLAY);
  const drop = script<number>("dropDead", DROP);
  const sizes = script<[number, number]>("outboxSizes", SIZES);

  return {
    takeDue: (most, lease_ms) => take({ most, lease_ms }),
    async begin(id) {
      const state = await begin({ id });
      return state ? deliveryOf(id, state) : undefined;
    },
    settle: ({ id, at, since, attempts }, { failure, retry_at }) =>
      settle({ id, failure, retry_at }, JSON.stringify({ at, since, attempts: attempts + 1, failure })),
    async dead(offset, limit) {
      const [total, found] = await listDead({ offset, limit });
      return { total, deliveries: found.map(([id, state]) => deliveryOf(id, state)) };
    },
    failing: async (most) =>
      (await listWaiting({ most })).map(([id, state]) => deliveryOf(id, state)).filter(({ failure }) => failure),
    async replay(id) {
      if (id !== undefined) return (await replay({}, id))[1];
      for (let count = 0, before = Date.now(); ; ) {
        const [taken, replayed] = await replay({ before });
        if (taken === 0) return count;
        count += replayed;
      }
    },
    drop: (id) => (id === undefined ? drop() : drop({}, id)),
    async sizes() {
      const [waiting, dead] = await sizes();
      return { waiting, dead };
    },
  };
}
