import { STAGES } from "../../domain/topology.ts";
import { FORMAT } from "./formats.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { EVEN_WHEN_FULL } from "./script.ts";

/*
 * One hash for each check or validation is the truth, and jobs carry only its id.
 *
 * Always:         format, key, ticket, callback, job:ID
 * While pending:  submission, deadline_at, received_at, bulk, and for each stage out:STAGE, starts:STAGE, requests:STAGE
 * When finished:  result, stored, and what item-scripts.ts adds
 *
 * Only CLAIM creates a record. Every other script first sees that it is still there, so that late work is dropped.
 */

const WHILE_PENDING = `if redis.call('HEXISTS', record(a.id), 'submission') == 0 then return`;

/** For HMGET. A reply costs by its number of parts, so scripts give only the fields that are needed. */
const OUTCOME_FIELDS = STAGES.map((stage) => `'out:${stage}'`).join(", ");

/** The stages that have an outcome, with a comma after each. */
const FINISHED_STAGES = `
local function finished(id)
  local stages = ''
  for _, field in ipairs(redis.call('HKEYS', record(id))) do
    if string.sub(field, 1, 4) == 'out:' then stages = stages .. string.sub(field, 5) .. ',' end
  end
  return stages
end`;

/**
 * ARGV: submission. Gives the id and input hash of the record that holds the key, or nothing when the backlog is full.
 * A ticket's list ends with its newest draft, so what takes no draft's place goes to the front.
 */
export const CLAIM = `${ITEM_FUNCTIONS}
local key = P .. 'key:' .. a.key
local held = redis.call('HMGET', key, 'id', 'hash')
if held[1] and redis.call('EXISTS', record(held[1])) == 1 then return held end
if redis.call('ZCARD', P .. 'pending') >= a.max_backlog then return false end
redis.call('HSET', record(a.id), 'format', ${FORMAT}, 'submission', ARGV[2], 'received_at', a.received_at,
  'deadline_at', a.deadline_at, 'bulk', a.bulk, 'key', a.key)
redis.call('ZADD', P .. 'pending', a.first_look, a.id)
redis.call('HSET', key, 'id', a.id, 'hash', a.hash)
redis.call('PEXPIRE', key, a.key_ms or a.texts_ms)
if a.ticket then
  local oldest = redis.call('LINDEX', P .. 'ticket:' .. a.ticket, 0)
  if oldest and redis.call('EXISTS', record(oldest), audit(oldest)) == 0 then redis.call('LPOP', P .. 'ticket:' .. a.ticket) end
  local earlier = newest(a.ticket)
  if a.supersedes and earlier and string.sub(earlier, 1, 4) == 'chk_' then supersede(earlier) end
  redis.call('HSET', record(a.id), 'ticket', a.ticket)
  redis.call(a.supersedes and 'RPUSH' or 'LPUSH', P .. 'ticket:' .. a.ticket, a.id)
  redis.call('PEXPIRE', P .. 'ticket:' .. a.ticket, math.max(a.labelled_ms, a.audit_ms))
end
return {a.id, a.hash}`;

/** ARGV: the id of a caller's job. */
export const NOTE_JOB = `
if redis.call('EXISTS', record(a.id)) == 1 then redis.call('HSET', record(a.id), 'job:' .. ARGV[2], 1) end`;

/** Counts a start of a stage. Gives that count, the fleet's controls, and the submission with the outcomes so far. */
export const BEGIN = `${EVEN_WHEN_FULL}
${WHILE_PENDING} false end
return {
  redis.call('HINCRBY', record(a.id), 'starts:' .. a.stage, 1),
  a.with_controls and redis.call('HGETALL', P .. 'controls') or {},
  redis.call('HMGET', record(a.id), 'submission', 'bulk', ${OUTCOME_FIELDS}),
}`;

/** ARGV: outcome. Writes it once, and gives the finished stages. Of two stages side by side, the later sees both. */
export const WRITE_OUTCOME = `${EVEN_WHEN_FULL}${FINISHED_STAGES}
${WHILE_PENDING} false end
redis.call('HSETNX', record(a.id), 'out:' .. a.stage, ARGV[2])
return finished(a.id)`;

/** Work on a finished record gets a count that is past any limit. */
export const COUNT_REQUEST = `${EVEN_WHEN_FULL}
${WHILE_PENDING} 1000000 end
return redis.call('HINCRBY', record(a.id), 'requests:' .. a.stage, 1)`;

/**
 * ARGV: result, stored, audit, callback, item. Sets the result once, drops the raw request with every outcome, opens the
 * review item and fills the outbox. Gives 1 to the writer.
 */
export const FINISH = `${EVEN_WHEN_FULL}${ITEM_FUNCTIONS}
${WHILE_PENDING} 0 end
local id = a.id
local key, ticket = unpack(redis.call('HMGET', record(id), 'key', 'ticket'))
redis.call('HSET', audit(id), 'format', ${FORMAT}, 'audit', ARGV[4])
local spent = {}
for _, field in ipairs(redis.call('HKEYS', record(id))) do
  if field ~= 'key' and field ~= 'ticket' and string.sub(field, 1, 4) ~= 'job:' then spent[#spent + 1] = field end
end
redis.call('HDEL', record(id), unpack(spent))
redis.call('HSET', record(id), 'format', ${FORMAT}, 'result', ARGV[2], 'stored', ARGV[3])
if ARGV[5] ~= '' then redis.call('HSET', record(id), 'callback', ARGV[5]) end
redis.call('ZREM', P .. 'pending', id)
if not a.keeps_key and redis.call('HGET', P .. 'key:' .. key, 'id') == id then redis.call('DEL', P .. 'key:' .. key) end
announce(id, a.on_finish)
if a.opening then list(id, ARGV[6], a.opening) end
if a.is_audited then sample(id, 'audit') end
retain(id)
if a.counts then count(a.week, a.profile, a.counts, 1) end
if a.is_check then
  if (newest(ticket) or id) ~= id then supersede(id) end
  local log_ms = math.max(a.labelled_ms, a.audit_ms)
  redis.call('ZADD', P .. 'log', a.now, id)
  redis.call('PEXPIRE', P .. 'log', 2 * log_ms)
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', P .. 'log', '-inf', a.now - log_ms, 'LIMIT', 0, 2)) do
    -- One that is still kept, since it was open or labelled late, goes to the back of the line.
    if redis.call('EXISTS', audit(old)) == 1 then redis.call('ZADD', P .. 'log', a.now - log_ms + a.texts_ms, old)
    else redis.call('ZREM', P .. 'log', old) end
  end
end
redis.call('PUBLISH', P .. 'done', id)
return 1`;

/** Gives the record's fields of these names, the newest draft of its ticket, the fleet's controls, and its open item. */
export const READ = `${ITEM_FUNCTIONS}
return {
  redis.call('HMGET', record(a.id), unpack(a.fields)),
  newest(redis.call('HGET', record(a.id), 'ticket')),
  redis.call('HGETALL', P .. 'controls'),
  redis.call('HGET', P .. 'items', a.id),
}`;

/**
 * Takes the pending entries whose time has come, and sets when each is looked at next: later as it ages, but at its
 * deadline at the latest, and soon again after that. So sweepers can be replicas, and one can die at any point.
 */
export const TAKE_DUE = `${EVEN_WHEN_FULL}${FINISHED_STAGES}
local pending, due = P .. 'pending', {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', pending, '-inf', a.now, 'LIMIT', 0, a.most)) do
  local received_at, deadline_at, bulk = unpack(redis.call('HMGET', record(id), 'received_at', 'deadline_at', 'bulk'))
  if received_at then
    local deadline = tonumber(deadline_at)
    local pause = math.max(a.lease_ms, (a.now - tonumber(received_at)) / (bulk == '1' and 1 or 4))
    redis.call('ZADD', pending, deadline > a.now and math.min(deadline, a.now + pause) or a.now + a.lease_ms, id)
    due[#due + 1] = {id, deadline_at, bulk, finished(id)}
  else
    redis.call('ZREM', pending, id)
  end
end
return due`;
