import { WEEK_MS } from "../../basics/time.ts";
import { QUALITY_WEEKS } from "../../domain/ports/quality.ts";
import { Team } from "../../domain/verdict.ts";
import { FORMAT } from "./formats.ts";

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

local function in_any(list, wanted)
  for _, name in ipairs(split(list)) do if wanted[name] then return true end end
  return false
end

-- Notes that the history lacks a finished record's latest state. A copy that an archiver has in hand is out of date too.
local function changed(id)
  if redis.call('EXISTS', prefix .. 'history', audit(id)) < 2 then return end
  redis.call('ZADD', prefix .. 'unarchived', 'NX', args.now, id)
  redis.call('HDEL', prefix .. 'archiving', id)
end

local function announce(id, names)
  for _, name in ipairs(split(names)) do
    if redis.call('HSETNX', record(id), 'delivery:' .. name, cjson.encode({at = args.now, since = args.now, attempts = 0})) == 1 then
      redis.call('ZADD', prefix .. 'outbox', args.now, id .. '-' .. name)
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
    redis.call('PEXPIRE', record(id), isLabelled and args.labelled_ms or args.texts_ms)
    redis.call('PEXPIRE', audit(id), isLabelled and math.max(args.labelled_ms, args.audit_ms) or args.audit_ms)
  end
  if ticket then redis.call('PEXPIRE', prefix .. 'ticket:' .. ticket, math.max(args.labelled_ms, args.audit_ms)) end
  changed(id)
end

local function is_escalation(queues) return in_any(queues, {${Team.options.map((team) => `${team} = true`).join(", ")}}) end

-- The set held:TICKET has the ticket's open escalations.
local function hold_ticket(id)
  local ticket = redis.call('HGET', record(id), 'ticket')
  if ticket then redis.call('SADD', prefix .. 'held:' .. ticket, id) end
end

local function list(id, item, terms)
  if is_escalation(terms.queues) then hold_ticket(id) end
  redis.call('HSET', record(id), 'queues', terms.queues, 'turn', terms.turn, 'on_close', terms.on_close)
  redis.call('HSET', prefix .. 'items', id, item)
  for _, queue in ipairs(split('all,' .. terms.queues)) do redis.call('ZADD', prefix .. 'queue:' .. queue, terms.due, id) end
end

local function unlist(id)
  local queues, ticket = unpack(redis.call('HMGET', record(id), 'queues', 'ticket'))
  if ticket then redis.call('SREM', prefix .. 'held:' .. ticket, id) end
  for _, queue in ipairs(split('all,' .. (queues or ''))) do
    redis.call('ZREM', prefix .. 'queue:' .. queue, id)
  end
  redis.call('HDEL', prefix .. 'items', id)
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
  redis.call('ZREMRANGEBYSCORE', prefix .. 'blind', '-inf', args.now - args.labelled_ms)
  redis.call('ZADD', prefix .. 'blind', args.now, id)
  redis.call('PEXPIRE', prefix .. 'blind', args.labelled_ms)
end

local function count(week, profile, counts, sign)
  local key = prefix .. 'quality:' .. week
  for name, amount in pairs(counts) do redis.call('HINCRBYFLOAT', key, profile .. '|' .. name, sign * amount) end
  redis.call('PEXPIRE', key, ${QUALITY_WEEKS * WEEK_MS})
end

-- An escalation and an incident are closed only by a reviewer, and a record of a later format is left as it is.
local function close_ordinary(id, review)
  local queues, format = unpack(redis.call('HMGET', record(id), 'queues', 'format'))
  if not queues or tonumber(format) > ${FORMAT} then return end
  -- An escalation that was opened in format 1 is not in its ticket's set yet.
  if is_escalation(queues) then hold_ticket(id)
  elseif not in_any(queues, {incidents = true}) then close(id, review) end
end
`;

/** Stores `texts.labels`, the JSON of names and values in turn. */
const LABEL = `
local function label(id)
  local labels = cjson.decode(texts.labels)
  if #labels > 0 then redis.call('HSET', audit(id), unpack(labels)) end
  changed(id)
end`;

/**
 * Closes the item `args.id` with `texts.review`, or with `args.moved` lists it anew as `texts.item`. It acts only on an
 * item that is open at `args.turn`, and gives 1 to the one caller who did.
 */
export const DECIDE = `${ITEM_FUNCTIONS}${LABEL}
if redis.call('HGET', record(args.id), 'turn') ~= tostring(args.turn) then return 0 end
label(args.id)
if args.moved then
  unlist(args.id)
  list(args.id, texts.item, args.moved)
  redis.call('HSET', record(args.id), 'review', texts.review)
  announce(args.id, args.moved.on_open)
else
  if texts.approved_text then redis.call('HSET', record(args.id), 'approved_text', texts.approved_text) end
  close(args.id, texts.review)
end
return 1`;

/**
 * Adds labels and `texts.final_text` to the check `args.id`, and closes an ordinary item with `texts.review`. Labels can
 * come as long as the audit record is there, and text as long as the texts are. Gives 0 when neither is.
 */
export const NOTE = `${ITEM_FUNCTIONS}${LABEL}
if redis.call('EXISTS', audit(args.id)) == 0 then return 0 end
label(args.id)
if args.unset then redis.call('HDEL', audit(args.id), args.unset) end
if redis.call('EXISTS', record(args.id)) == 0 then return 1 end
if texts.final_text then redis.call('HSET', record(args.id), 'final_text', texts.final_text) end
if args.withdraws then redis.call('HSET', record(args.id), 'withdrawn', 1) end
if texts.review then close_ordinary(args.id, texts.review) end
if args.is_label then retain(args.id) end
return 1`;

/** Gives a page of a queue, with its size. */
export const LIST_ITEMS = `
local queue = prefix .. 'queue:' .. args.queue
local ids = redis.call('ZRANGE', queue, args.from, args.from + args.count - 1)
return {redis.call('ZCARD', queue), #ids > 0 and redis.call('HMGET', prefix .. 'items', unpack(ids)) or {}}`;

/** Gives the number of open and of overdue items in each of `args.queues`. */
export const COUNT_ITEMS = `
local counts = {}
for i, name in ipairs(args.queues) do
  counts[i] = {redis.call('ZCARD', prefix .. 'queue:' .. name), redis.call('ZCOUNT', prefix .. 'queue:' .. name, '-inf', args.now)}
end
return counts`;
