import { DAY_MS, MINUTE_MS } from "../../basics/time.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { EVEN_WHEN_FULL } from "./script.ts";
import { TICKET_FUNCTIONS } from "./ticket-scripts.ts";

/*
 * The hash `history` is there while this Redis is bound. It has `binding`, that history's `id`, the last `version` that
 * was given out, the `cursor` of a carry-over that is not done, and `renewed_at`.
 *
 * unarchived  Sorted set: the records with a change that the history lacks, by the time of the first.
 * archiving   Hash: those of them that an archiver has in hand, with the version of its copy.
 * archived    Sorted set: the records that are safe in PostgreSQL, by since when.
 * drawing     There while a certificate's sample is being put back. Nothing leaves then.
 * erasures    Sorted set: the keys of erased tickets, by the version at which that was. Each stays until the history has it.
 */

/** Another replica takes a record over when one has had it for this long. */
const LEASE_MS = 15_000;

/** One part of copies is about this large at most, so that Redis is never held for long. */
const PART_BYTES = 2_000_000;

/** An erasure stays this long after it was made, to stop a restore that read its copy just before. */
const ERASURE_KEPT_MS = 2 * MINUTE_MS;

const FUNCTIONS = `${EVEN_WHEN_FULL}${TICKET_FUNCTIONS}
local history, unarchived, archiving, archived, erasures =
  prefix .. 'history', prefix .. 'unarchived', prefix .. 'archiving', prefix .. 'archived', prefix .. 'erasures'

local function microseconds()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

-- Versions go by the clock, so that they go on rising after a wipe, and never fall when the clock does.
local function next_version()
  local version = math.max(microseconds(), (redis.call('HGET', history, 'version') or 0) + 1)
  redis.call('HSET', history, 'version', string.format('%.0f', version))
  return version
end

local function is_erased(ticket, version) return ticket and (tonumber(redis.call('ZSCORE', erasures, ticket)) or 0) > version end
`;

const WHILE_BOUND = `if redis.call('HGET', history, 'id') ~= args.history then return`;

/** Gives the binding, the carry-over's cursor, how many records wait, and the one that has waited longest with its time. */
export const STATE = `
local binding, cursor = unpack(redis.call('HMGET', prefix .. 'history', 'binding', 'cursor'))
return {binding, cursor, redis.call('ZCARD', prefix .. 'unarchived'), redis.call('ZRANGE', prefix .. 'unarchived', 0, 0, 'WITHSCORES')}`;

/** Binds to `texts.binding` if there is none, or with `args.replaces` in any case. Without one it unbinds. Gives the binding. */
export const BIND = `${FUNCTIONS}
if args.replaces then redis.call('DEL', history, unarchived, archiving, archived) end
if texts.binding and redis.call('HSETNX', history, 'binding', texts.binding) == 1 then
  redis.call('HSET', history, 'id', args.history, 'cursor', 0)
end
return redis.call('HGET', history, 'binding')`;

/** Notes the finished records among the next keys. Gives 1 while there are more. */
export const CARRY_OVER = `${FUNCTIONS}
local cursor = redis.call('HGET', history, 'cursor')
if not cursor then return 0 end
local scanned = redis.call('SCAN', cursor, 'MATCH', prefix .. '*', 'COUNT', 1000)
for _, key in ipairs(scanned[2]) do
  local kind, name = string.match(string.sub(key, #prefix + 1), '^(%a+):(.*)')
  if kind == 'audit' then changed(name) end
  if kind == 'record' and is_superseded(name, redis.call('HGET', key, 'ticket')) then mark_superseded(name) end
  -- Only its ticket's list says whose an audit record is, once its texts have expired.
  for _, id in ipairs(kind == 'ticket' and redis.call('LRANGE', key, 0, -1) or {}) do
    if redis.call('EXISTS', record(id)) == 0 and redis.call('EXISTS', audit(id)) == 1 then
      redis.call('HSET', audit(id), 'ticket', '"' .. name .. '"')
      changed(id)
    end
  end
end
if scanned[1] == '0' then redis.call('HDEL', history, 'cursor') return 0 end
redis.call('HSET', history, 'cursor', scanned[1])
return 1`;

export const RESTART_CARRY_OVER = `${FUNCTIONS}
if redis.call('EXISTS', history) == 1 then redis.call('HSET', history, 'cursor', 0) end`;

/** Notes the open items from the rank `args.from` on, twice a day. Gives the rank to go on from, or 0. */
export const RENEW = `${FUNCTIONS}
if redis.call('EXISTS', history) == 0 then return 0 end
redis.call('HSETNX', history, 'renewed_at', args.now)
if args.now - redis.call('HGET', history, 'renewed_at') < ${DAY_MS / 2} then return 0 end
local ids = redis.call('ZRANGE', prefix .. 'queue:all', args.from, args.from + 999)
for _, id in ipairs(ids) do changed(id) end
if #ids > 0 then return args.from + #ids end
redis.call('HSET', history, 'renewed_at', args.now)
return 0`;

/**
 * Leases up to `args.most` noted records. Gives the id and version of each, and the fields and time to live of its audit
 * record and of its record. The fields of an open item and of deliveries stay behind, as does the callback's secret URL.
 * Nothing is taken before the carry-over is done, since only then does every record name its ticket.
 */
export const TAKE = `${FUNCTIONS}
${WHILE_BOUND} {} end
if redis.call('HEXISTS', history, 'cursor') == 1 then return {} end
local stays = {queues = true, turn = true, on_close = true, callback = true}
local taken, bytes, now = {}, 0, microseconds()
for _, id in ipairs(redis.call('ZRANGE', unarchived, 0, redis.call('HLEN', archiving) + args.most - 1)) do
  if redis.call('EXISTS', audit(id)) == 0 then
    redis.call('ZREM', unarchived, id)
    redis.call('HDEL', archiving, id)
  elseif now - (redis.call('HGET', archiving, id) or 0) > ${LEASE_MS * 1000} then
    if redis.call('HEXISTS', record(id), 'restored') == 1 and is_superseded(id, redis.call('HGET', record(id), 'ticket')) then mark_superseded(id) end
    local version, all, fields = next_version(), redis.call('HGETALL', record(id)), {}
    for i = 1, #all, 2 do
      if not stays[all[i]] and string.sub(all[i], 1, 9) ~= 'delivery:' then
        fields[#fields + 1], fields[#fields + 2], bytes = all[i], all[i + 1], bytes + #all[i + 1]
      end
    end
    local function life(key, usual) return redis.call('PTTL', key) == -1 and usual or redis.call('PTTL', key) end
    redis.call('HSET', archiving, id, string.format('%.0f', version))
    taken[#taken + 1] = {id, version, redis.call('HGETALL', audit(id)), life(audit(id), args.audit_ms), fields, life(record(id), args.texts_ms)}
    if #taken == args.most or bytes > ${PART_BYTES} then break end
  end
end
return taken`;

/** Takes the notes off those of `args.copies` that have not changed since, and with `args.may_leave` lines them up to leave. */
export const SETTLE = `${FUNCTIONS}
${WHILE_BOUND} end
for id, version in pairs(args.copies) do
  if redis.call('HGET', archiving, id) == version then
    redis.call('HDEL', archiving, id)
    redis.call('ZREM', unarchived, id)
    if args.may_leave then redis.call('ZADD', archived, args.now, id) end
  end
end`;

/**
 * Deletes up to `args.most` records that have been in PostgreSQL for `args.after_ms`, and gives how many it looked at. An
 * open or changed one is lined up again by its next copy. One that waits for a delivery or a label is looked at later.
 */
export const EVICT = `${FUNCTIONS}
${WHILE_BOUND} 0 end
if redis.call('HEXISTS', history, 'cursor') == 1 or redis.call('EXISTS', prefix .. 'drawing') == 1 then return 0 end

local function is_awaited(id)
  for _, field in ipairs(redis.call('HKEYS', record(id))) do
    local name = string.match(field, '^delivery:(.*)')
    if name and (redis.call('ZSCORE', prefix .. 'outbox', id .. '-' .. name) or redis.call('ZSCORE', prefix .. 'dead', id .. '-' .. name)) then return true end
  end
  return redis.call('ZSCORE', prefix .. 'blind', id) and redis.call('EXISTS', record(id)) == 1
end

local function evict(id)
  local key, ticket, caseless = unpack(redis.call('HMGET', record(id), 'key', 'ticket', 'caseless'))
  ticket = ticket or string.match(redis.call('HGET', audit(id), 'ticket') or '', '%x+')
  if key and redis.call('HGET', prefix .. 'key:' .. key, 'id') == id then redis.call('HSET', prefix .. 'key:' .. key, 'archived', 1) end
  if ticket then redis.call('LREM', prefix .. 'ticket:' .. ticket, 0, id) end
  if caseless and redis.call('EXISTS', prefix .. 'ticket:' .. ticket) == 0 then redis.call('SREM', prefix .. 'spellings:' .. caseless, ticket) end
  redis.call('ZREM', prefix .. 'log', id)
  redis.call('UNLINK', record(id), audit(id))
end

local ids = redis.call('ZRANGEBYSCORE', archived, '-inf', args.now - args.after_ms, 'LIMIT', 0, args.most)
for _, id in ipairs(ids) do
  redis.call('ZREM', archived, id)
  if not redis.call('ZSCORE', unarchived, id) and redis.call('HEXISTS', record(id), 'queues') == 0 then
    if is_awaited(id) then redis.call('ZADD', archived, args.now + 1000, id) else evict(id) end
  end
end
return #ids`;

/** Stops or, without `args.is_on`, resumes eviction, so that a sample's first drafts stay until its last is back. */
export const DRAWING = `
if args.is_on then redis.call('SET', prefix .. 'drawing', 1, 'PX', ${MINUTE_MS}) else redis.call('DEL', prefix .. 'drawing') end`;

/**
 * Puts the copy `args.id` back, from the texts audit.FIELD and record.FIELD, so that the usual scripts can change it. It does
 * nothing when the record is here, or its ticket has been erased since.
 */
export const RESTORE = `${FUNCTIONS}
if redis.call('EXISTS', audit(args.id)) == 1 or is_erased(args.ticket, args.version) then return end
local function put(key, group, expires_at)
  for name, value in pairs(texts) do
    if string.sub(name, 1, #group) == group then redis.call('HSET', key, string.sub(name, #group + 1), value) end
  end
  redis.call('PEXPIREAT', key, expires_at)
end
put(audit(args.id), 'audit.', args.kept_until)
put(record(args.id), 'record.', args.texts_until)
if args.ticket then
  local list = prefix .. 'ticket:' .. args.ticket
  redis.call('HSET', audit(args.id), 'ticket', '"' .. args.ticket .. '"')
  if redis.call('EXISTS', record(args.id)) == 1 then redis.call('HSET', record(args.id), 'restored', string.format('%.0f', args.version)) end
  redis.call('LPUSH', list, args.id)
  redis.call('PEXPIRE', list, math.max(args.labelled_ms, args.audit_ms))
end
changed(args.id)`;

/**
 * What Redis knows of a copy of `args.version` that the copy cannot: whether its ticket has been erased, has a newer draft
 * or is held, and the fleet's controls.
 */
export const SINCE_COPIED = `${FUNCTIONS}
return {
  is_erased(args.ticket, args.version) and 1 or 0,
  is_superseded_since(args.id, args.ticket, args.profile, args.version) and 1 or 0,
  is_held(args.id, args.ticket or false),
  redis.call('HGETALL', prefix .. 'controls'),
}`;

/** Notes that `args.tickets` are erased as of now, if Redis or, by `args.has_history`, the caller has a history. Gives the version. */
export const NOTE_ERASURE = `${FUNCTIONS}
local is_bound = redis.call('EXISTS', history) == 1
local version = is_bound and next_version() or microseconds()
if not is_bound and not args.has_history then return version end
for _, ticket in ipairs(args.tickets) do redis.call('ZADD', erasures, string.format('%.0f', version), ticket) end
return version`;

/** Gives the erasures after the version `args.done`. Those up to it are in the history, and go once they are old enough. */
export const TAKE_ERASURES = `${FUNCTIONS}
redis.call('ZREMRANGEBYSCORE', erasures, '-inf', string.format('%.0f', math.min(args.done, microseconds() - ${ERASURE_KEPT_MS * 1000})))
local first = redis.call('ZRANGEBYSCORE', erasures, string.format('(%.0f', args.done), '+inf', 'WITHSCORES', 'LIMIT', 0, 1)[2]
return first and {tonumber(first), redis.call('ZRANGEBYSCORE', erasures, first, first)} or {}`;

/** Lets go of the idempotency keys `args.keys`, each of which is given with the id of an erased record. */
export const FORGET_KEYS = `${EVEN_WHEN_FULL}
for key, id in pairs(args.keys) do
  if redis.call('HGET', prefix .. 'key:' .. key, 'id') == id then redis.call('DEL', prefix .. 'key:' .. key) end
end`;

/** A digest is a record with nothing but its deliveries, `args.names`. It is kept for longer than its week can come up. */
export const ANNOUNCE_DIGEST = `${ITEM_FUNCTIONS}
announce(args.id, args.names)
redis.call('PEXPIRE', record(args.id), math.max(args.texts_ms, ${8 * DAY_MS}))`;
