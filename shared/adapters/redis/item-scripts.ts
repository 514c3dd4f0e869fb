import { WEEK_MS } from "../../basics/time.ts";
import { QUALITY_WEEKS } from "../../domain/ports/quality.ts";

/*
 * What follows a result. An open item is in the hash `items` and in the sorted sets `queue:NAME` and `queue:all`, by its
 * due time. Its record holds `queues`, `turn`, and `on_close`, the deliveries that its closing starts.
 *
 * A delivery is the field delivery:NAME of its record, and ID-NAME in the sorted set `outbox`, by its next try.
 */
export const ITEM_FUNCTIONS = `
local function split(list)
  local names = {}
  for name in string.gmatch(list or '', '[^,]+') do names[#names + 1] = name end
  return names
end

local function announce(id, names)
  for _, name in ipairs(split(names)) do
    if redis.call('HSETNX', record(id), 'delivery:' .. name, cjson.encode({at = a.now, since = a.now, attempts = 0})) == 1 then
      redis.call('ZADD', P .. 'outbox', a.now, id .. '-' .. name)
    end
  end
end

-- An open item has no expiry. A ticket's list outlives its records, so that erasing finds every one.
local function retain(id)
  local queues, ticket = unpack(redis.call('HMGET', record(id), 'queues', 'ticket'))
  local isLabelled = redis.call('HEXISTS', audit(id), 'qa_decision') + redis.call('HEXISTS', audit(id), 'sampled_for') > 0
  if queues then
    redis.call('PERSIST', record(id))
    redis.call('PERSIST', audit(id))
  else
    redis.call('PEXPIRE', record(id), isLabelled and a.labelled_ms or a.texts_ms)
    redis.call('PEXPIRE', audit(id), isLabelled and math.max(a.labelled_ms, a.audit_ms) or a.audit_ms)
  end
  if ticket then redis.call('PEXPIRE', P .. 'ticket:' .. ticket, math.max(a.labelled_ms, a.audit_ms)) end
end

local function list(id, item, terms)
  redis.call('HSET', record(id), 'queues', terms.queues, 'turn', terms.turn, 'on_close', terms.on_close)
  redis.call('HSET', P .. 'items', id, item)
  for _, queue in ipairs(split('all,' .. terms.queues)) do redis.call('ZADD', P .. 'queue:' .. queue, terms.due, id) end
end

local function unlist(id)
  for _, queue in ipairs(split('all,' .. (redis.call('HGET', record(id), 'queues') or ''))) do
    redis.call('ZREM', P .. 'queue:' .. queue, id)
  end
  redis.call('HDEL', P .. 'items', id)
  redis.call('HDEL', record(id), 'queues', 'turn', 'on_close')
end

local function close(id, review)
  local on_close = redis.call('HGET', record(id), 'on_close')
  if not on_close then return end
  unlist(id)
  redis.call('HSET', record(id), 'review', review)
  redis.call('HSET', audit(id), 'review_outcome', '"' .. string.match(review, '"outcome":"([%a_]+)"') .. '"')
  announce(id, on_close)
  retain(id)
end

local function sample(id, purpose)
  redis.call('HSET', audit(id), 'sampled_for', '"' .. purpose .. '"')
  redis.call('ZREMRANGEBYSCORE', P .. 'blind', '-inf', a.now - a.labelled_ms)
  redis.call('ZADD', P .. 'blind', a.now, id)
  redis.call('PEXPIRE', P .. 'blind', a.labelled_ms)
end

local function count(week, profile, counts, sign)
  local key = P .. 'quality:' .. week
  for name, amount in pairs(counts) do redis.call('HINCRBYFLOAT', key, profile .. '|' .. name, sign * amount) end
  redis.call('PEXPIRE', key, ${QUALITY_WEEKS * WEEK_MS})
end

local function newest(ticket) return ticket and redis.call('LINDEX', P .. 'ticket:' .. ticket, -1) end

local function supersede(id) close(id, '{"outcome":"superseded","by":null,"at":"' .. a.time .. '"}') end
`;

/** ARGV[2] is the JSON of the labels, as names and values in turn. */
const LABEL = `
local function label(id)
  local labels = cjson.decode(ARGV[2])
  if #labels > 0 then redis.call('HSET', audit(id), unpack(labels)) end
end`;

/** ARGV: labels, review, final text, item. Acts only on an item that is open at this turn, and gives 1 to the one who did. */
export const DECIDE = `${ITEM_FUNCTIONS}${LABEL}
if redis.call('HGET', record(a.id), 'turn') ~= tostring(a.turn) then return 0 end
label(a.id)
if a.moved then
  unlist(a.id)
  list(a.id, ARGV[5], a.moved)
  redis.call('HSET', record(a.id), 'review', ARGV[3])
  announce(a.id, a.moved.on_open)
else
  if ARGV[4] ~= '' then redis.call('HSET', record(a.id), 'approved_text', ARGV[4]) end
  close(a.id, ARGV[3])
end
return 1`;

/** ARGV: labels, review, final text. Labels can come as long as the audit record is there, and text as long as the texts are. */
export const NOTE = `${ITEM_FUNCTIONS}${LABEL}
if redis.call('EXISTS', audit(a.id)) == 0 then return 0 end
label(a.id)
if a.unset then redis.call('HDEL', audit(a.id), a.unset) end
if redis.call('EXISTS', record(a.id)) == 0 then return 1 end
if ARGV[4] ~= '' then redis.call('HSET', record(a.id), 'final_text', ARGV[4]) end
if a.withdraws then redis.call('HSET', record(a.id), 'withdrawn', 1) end
if ARGV[3] ~= '' then close(a.id, ARGV[3]) end
if a.is_label then retain(a.id) end
return 1`;

/** Gives a page of a queue, with its size. */
export const LIST_ITEMS = `
local queue = P .. 'queue:' .. a.queue
local ids = redis.call('ZRANGE', queue, a.from, a.from + a.count - 1)
return {redis.call('ZCARD', queue), #ids > 0 and redis.call('HMGET', P .. 'items', unpack(ids)) or {}}`;

export const COUNT_ITEMS = `
local counts = {}
for i, name in ipairs(a.queues) do
  counts[i] = {redis.call('ZCARD', P .. 'queue:' .. name), redis.call('ZCOUNT', P .. 'queue:' .. name, '-inf', a.now)}
end
return counts`;

/** Deletes records with all that points to them. Gives how many there were, and the ids of the callers' jobs that held them. */
export const ERASE = `${ITEM_FUNCTIONS}
local erased, jobs = 0, {}
for _, id in ipairs(a.ids) do
  for _, field in ipairs(redis.call('HKEYS', record(id))) do
    local kind, name = string.match(field, '^(%a+):(.*)')
    if kind == 'job' then jobs[#jobs + 1] = name end
    if kind == 'delivery' then
      for _, set in ipairs({'outbox', 'dead'}) do redis.call('ZREM', P .. set, id .. '-' .. name) end
    end
  end
  local key = redis.call('HGET', record(id), 'key')
  if key and redis.call('HGET', P .. 'key:' .. key, 'id') == id then redis.call('DEL', P .. 'key:' .. key) end
  unlist(id)
  for _, set in ipairs({'pending', 'log', 'blind'}) do redis.call('ZREM', P .. set, id) end
  if redis.call('DEL', record(id), audit(id)) > 0 then erased = erased + 1 end
  redis.call('LREM', P .. 'ticket:' .. a.ticket, 0, id)
end
return {erased, jobs}`;
