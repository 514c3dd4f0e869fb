import type { Delivery, Outbox } from "../../domain/ports/outbox.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { asJson, EVEN_WHEN_FULL, scriptsOn } from "./script.ts";

const NAMES = `
local outbox, dead = prefix .. 'outbox', prefix .. 'dead'
local function place(id)
  local owner, name = string.match(id, '^([^-]*)-?(.*)')
  return record(owner), 'delivery:' .. name
end`;

const FUNCTIONS = `${NAMES}
redis.call('ZREMRANGEBYSCORE', dead, '-inf', args.now - args.texts_ms)
`;

/** Gives up to `args.most` deliveries that are due, and makes each due again after `args.lease_ms`. */
const TAKE = `
local ids = redis.call('ZRANGEBYSCORE', prefix .. 'outbox', '-inf', args.now, 'LIMIT', 0, args.most)
for _, id in ipairs(ids) do redis.call('ZADD', prefix .. 'outbox', args.now + args.lease_ms, id) end
return ids`;

/** Gives the state of the delivery `args.id`. One whose record is gone leaves the outbox. */
const BEGIN = `${FUNCTIONS}
local state = redis.call('ZSCORE', outbox, args.id) and redis.call('HGET', place(args.id))
if not state then redis.call('ZREM', outbox, args.id) end
return state`;

const TAKE_TURN = `${EVEN_WHEN_FULL}
return redis.call('SET', prefix .. 'turn:' .. args.lane, 1, 'PX', args.gap_ms, 'NX')`;

/** A delivery that came due before its job had ended would get no new job, and would wait out its lease. */
const TIME_FOR_A_JOB_TO_END_MS = 1000;

/** The key last:LANE holds when the lane's last delivery that was put off is due. */
const PUT_OFF = `${EVEN_WHEN_FULL}
local last = prefix .. 'last:' .. args.lane
local due = math.max(args.now + ${TIME_FOR_A_JOB_TO_END_MS}, tonumber(redis.call('GET', last) or 0)) + args.spacing_ms
redis.call('SET', last, due, 'PX', due - args.now)
redis.call('ZADD', prefix .. 'outbox', 'XX', due, args.id)`;

/** Stores `texts.state` after a try. The delivery is due again at `args.retry_at`, dead with only `args.failure`, or else done. */
const SETTLE = `${FUNCTIONS}
local key, field = place(args.id)
if redis.call('ZREM', outbox, args.id) == 0 or redis.call('EXISTS', key) == 0 then return end
redis.call('HSET', key, field, texts.state)
if args.retry_at then redis.call('ZADD', outbox, args.retry_at, args.id)
elseif args.failure then
  redis.call('ZADD', dead, args.now, args.id)
  redis.call('PEXPIRE', dead, args.texts_ms)
end`;

const LIST_DEAD = `${FUNCTIONS}
local found = {}
for _, id in ipairs(redis.call('ZREVRANGE', dead, args.offset, args.offset + args.limit - 1)) do
  local state = redis.call('HGET', place(id))
  if state then found[#found + 1] = {id, state} else redis.call('ZREM', dead, id) end
end
return {redis.call('ZCARD', dead), found}`;

const LIST_WAITING = `${NAMES}
local found = {}
for _, id in ipairs(redis.call('ZREVRANGE', outbox, 0, args.most - 1)) do
  local state = redis.call('HGET', place(id))
  if state then found[#found + 1] = {id, state} end
end
return found`;

/** Puts the dead delivery `texts.id` back in the outbox, or up to 500 that died by `args.before`.
 * Gives how many it took, and how many of those still had a record. */
const REPLAY = `${FUNCTIONS}
local taken, replayed = 0, 0
for _, id in ipairs(texts.id and {texts.id} or redis.call('ZRANGEBYSCORE', dead, '-inf', args.before, 'LIMIT', 0, 500)) do
  if redis.call('ZREM', dead, id) == 1 then
    local key, field = place(id)
    local state = redis.call('HGET', key, field)
    taken = taken + 1
    if state then
      local before = cjson.decode(state)
      redis.call('HSET', key, field, cjson.encode({at = before.at, failure = before.failure, since = args.now, attempts = 0}))
      replayed = replayed + redis.call('ZADD', outbox, args.now, id)
    end
  end
end
return {taken, replayed}`;

/** Forgets the dead delivery `texts.id`, or all. Gives how many. */
const DROP = `${FUNCTIONS}
if texts.id then return redis.call('ZREM', dead, texts.id) end
return redis.call('ZREMRANGEBYSCORE', dead, '-inf', '+inf')`;

const SIZES = `return {redis.call('ZCARD', prefix .. 'outbox'), redis.call('ZCOUNT', prefix .. 'dead', args.now - args.texts_ms, '+inf')}`;

function deliveryOf(id: string, state: string): Delivery {
  const [record_id, event, target] = id.split("-");
  return { id, record_id, event, target, ...JSON.parse(state) };
}

export function createOutbox(connections: Connections, config: Config): Outbox {
  const script = scriptsOn(connections, config);
  const take = script<string[]>("takeDeliveries", TAKE);
  const begin = script<string | null>("beginDelivery", BEGIN);
  const takeTurn = script<"OK" | null>("takeTurn", TAKE_TURN);
  const putOff = script<void>("putOffDelivery", PUT_OFF);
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
    takeTurn: async (lane, gap_ms) => (await takeTurn({ lane, gap_ms })) === "OK",
    putOff: (id, lane, spacing_ms) => putOff({ id, lane, spacing_ms: Math.max(1, Math.ceil(spacing_ms)) }),
    settle: ({ id, at, since, attempts }, { failure, retry_at }) =>
      settle({ id, failure, retry_at }, asJson({ state: { at, since, attempts: attempts + 1, failure } })),
    async dead(offset, limit) {
      const [total, found] = await listDead({ offset, limit });
      return { total, deliveries: found.map(([id, state]) => deliveryOf(id, state)) };
    },
    failing: async (most) =>
      (await listWaiting({ most })).map(([id, state]) => deliveryOf(id, state)).filter(({ failure }) => failure),
    async replay(id) {
      if (id !== undefined) return (await replay({}, { id }))[1];
      for (let count = 0, before = Date.now(); ; ) {
        const [taken, replayed] = await replay({ before });
        if (taken === 0) return count;
        count += replayed;
      }
    },
    drop: (id) => (id === undefined ? drop() : drop({}, { id })),
    async sizes() {
      const [waiting, dead] = await sizes();
      return { waiting, dead };
    },
  };
}
