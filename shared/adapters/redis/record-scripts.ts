import { STAGES } from "../../domain/topology.ts";
import { FORMAT } from "./formats.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { EVEN_WHEN_FULL } from "./script.ts";
import { TICKET_FUNCTIONS } from "./ticket-scripts.ts";

/*
 * One hash for each check or validation is the truth, and jobs carry only its id.
 *
 * Always:         format, key, ticket, caseless, profile, covers, supersedes_at, superseded, callback, job:ID
 * While pending:  submission, deadline_at, received_at, bulk, and for each stage out:STAGE, starts:STAGE, requests:STAGE
 * When finished:  result, stored, and what item-scripts.ts adds
 *
 * Only CLAIM and CLAIM_ATTEMPT create a record, and RESTORE brings one back from the history. Every other script first sees that it is
 * still there, so that late work is dropped.
 */

const WHILE_PENDING = `if redis.call('HEXISTS', record(args.id), 'submission') == 0 then return`;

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
 * Stores `texts.submission` as the record `args.id`. Gives the id and input hash of the record that holds `args.key`,
 * which may be an earlier one. Gives 'backlog_full', or 'no_policy' when the policy `args.policy` is not stored yet and
 * `texts.policy` is not given.
 */
export const CLAIM = `${TICKET_FUNCTIONS}
local key, policy = prefix .. 'key:' .. args.key, prefix .. 'policy:' .. args.policy
local held = redis.call('HMGET', key, 'id', 'hash', 'archived')
if held[1] and (held[3] or redis.call('EXISTS', record(held[1])) == 1) then return {held[1], held[2]} end
if redis.call('ZCARD', prefix .. 'pending') >= args.max_backlog then return 'backlog_full' end
if redis.call('EXISTS', policy) == 0 then
  if not texts.policy then return 'no_policy' end
  redis.call('SET', policy, texts.policy)
end
redis.call('HSET', record(args.id), 'format', ${FORMAT}, 'submission', texts.submission, 'received_at', args.received_at,
  'deadline_at', args.deadline_at, 'bulk', args.bulk, 'key', args.key, 'profile', args.profile)
redis.call('PEXPIRE', policy, args.policy_ms)
redis.call('ZADD', prefix .. 'pending', args.first_look, args.id)
redis.call('HSET', key, 'id', args.id, 'hash', args.hash)
redis.call('PEXPIRE', key, args.key_ms or args.texts_ms)
if args.ticket then
  local ticket = prefix .. 'ticket:' .. args.ticket
  local oldest = redis.call('LINDEX', ticket, 0)
  if oldest and redis.call('EXISTS', record(oldest), audit(oldest)) == 0 then redis.call('LPOP', ticket) end
  if args.supersedes then
    supersede_earlier(args.ticket, args.covers)
    local time = redis.call('TIME')
    redis.call('HSET', record(args.id), 'supersedes_at', time[1] * 1000 + math.ceil(time[2] / 1000))
  end
  redis.call('HSET', record(args.id), 'ticket', args.ticket)
  if args.covers then redis.call('HSET', record(args.id), 'covers', args.covers) end
  redis.call(args.supersedes and 'RPUSH' or 'LPUSH', ticket, args.id)
  redis.call('PEXPIRE', ticket, math.max(args.labelled_ms, args.audit_ms))
  if args.caseless ~= args.ticket then
    redis.call('SADD', prefix .. 'spellings:' .. args.caseless, args.ticket)
    redis.call('PEXPIRE', prefix .. 'spellings:' .. args.caseless, args.labelled_ms)
    redis.call('HSET', record(args.id), 'caseless', args.caseless)
  end
end
return {args.id, args.hash}`;

/**
 * Stores `texts.submission` as the record `args.id`, right after the pending record `args.original` in its ticket's list.
 * It covers no profile, so it supersedes nothing. Gives 1 when it was stored.
 */
export const CLAIM_ATTEMPT = `${EVEN_WHEN_FULL}${TICKET_FUNCTIONS}
local id, original = record(args.id), record(args.original)
if redis.call('HEXISTS', original, 'submission') == 0 or redis.call('EXISTS', id) == 1 then return 0 end
redis.call('HSET', id, 'format', ${FORMAT}, 'submission', texts.submission, 'received_at', args.received_at, 'key', args.id, 'covers', '-')
for _, field in ipairs({'deadline_at', 'bulk', 'profile', 'ticket', 'caseless', 'superseded'}) do
  local value = redis.call('HGET', original, field)
  if value then redis.call('HSET', id, field, value) end
end
local ticket = redis.call('HGET', id, 'ticket')
if ticket then redis.call('LINSERT', prefix .. 'ticket:' .. ticket, 'AFTER', args.original, args.id) end
redis.call('ZADD', prefix .. 'pending', args.first_look, args.id)
return 1`;

/** Notes that the caller's job `texts.job` will hold the result of `args.id`. */
export const NOTE_JOB = `${ITEM_FUNCTIONS}
if redis.call('EXISTS', record(args.id)) == 0 then return 0 end
redis.call('HSET', record(args.id), 'job:' .. texts.job, 1)
changed(args.id)
return 1`;

/**
 * Counts a start of `args.stage`. Gives that count, and the submission with the outcomes so far. With `args.seals` it also
 * gives the fleet's controls, and whether the ticket is held. Of a record in a later format it gives only that number.
 */
export const BEGIN = `${EVEN_WHEN_FULL}${TICKET_FUNCTIONS}
local format, ticket = unpack(redis.call('HMGET', record(args.id), 'format', 'ticket'))
if format and tonumber(format) > ${FORMAT} then return format end
${WHILE_PENDING} false end
return {
  redis.call('HINCRBY', record(args.id), 'starts:' .. args.stage, 1),
  redis.call('HMGET', record(args.id), 'submission', 'bulk', ${OUTCOME_FIELDS}),
  args.seals and redis.call('HGETALL', prefix .. 'controls') or {},
  args.seals and is_held(args.id, ticket) or 0,
}`;

/**
 * Writes `texts.outcome` for `args.stage` once, and notes its start if BEGIN did not. Gives the finished stages, after a 1 when
 * this outcome stays and `args.next` has never started.
 */
export const WRITE_OUTCOME = `${EVEN_WHEN_FULL}${FINISHED_STAGES}
${WHILE_PENDING} false end
redis.call('HSETNX', record(args.id), 'starts:' .. args.stage, 1)
local stays = redis.call('HSETNX', record(args.id), 'out:' .. args.stage, texts.outcome)
return {stays - redis.call('HEXISTS', record(args.id), 'starts:' .. args.next), finished(args.id)}`;

/** Work on a finished record gets a count that is past any limit. */
export const COUNT_REQUEST = `${EVEN_WHEN_FULL}
${WHILE_PENDING} 1000000 end
return redis.call('HINCRBY', record(args.id), 'requests:' .. args.stage, 1)`;

/**
 * Sets `texts.result` once, with `texts.stored`, `texts.audit` and `texts.callback`. Drops the raw request with every
 * outcome, opens the review item `texts.item` and fills the outbox. Gives 1 to the one caller whose result was written.
 */
export const FINISH = `${EVEN_WHEN_FULL}${TICKET_FUNCTIONS}
${WHILE_PENDING} 0 end
local id = args.id
local key, ticket = unpack(redis.call('HMGET', record(id), 'key', 'ticket'))
redis.call('HSET', audit(id), 'format', ${FORMAT}, 'audit', texts.audit)
if ticket then redis.call('HSET', audit(id), 'ticket', '"' .. ticket .. '"') end
local spent, kept = {}, {}
for _, field in ipairs({'key', 'ticket', 'caseless', 'profile', 'covers', 'supersedes_at', 'superseded'}) do kept[field] = true end
for _, field in ipairs(redis.call('HKEYS', record(id))) do
  if not kept[field] and string.sub(field, 1, 4) ~= 'job:' then spent[#spent + 1] = field end
end
redis.call('HDEL', record(id), unpack(spent))
redis.call('HSET', record(id), 'format', ${FORMAT}, 'result', texts.result, 'stored', texts.stored)
if texts.callback then redis.call('HSET', record(id), 'callback', texts.callback) end
redis.call('ZREM', prefix .. 'pending', id)
if not args.keeps_key and redis.call('HGET', prefix .. 'key:' .. key, 'id') == id then redis.call('DEL', prefix .. 'key:' .. key) end
announce(id, args.on_finish)
if args.opening then list(id, texts.item, args.opening) end
if args.is_audited then sample(id, 'audit') end
retain(id)
if args.counts then count(args.week, args.profile, args.counts, 1) end
if args.is_check then
  if is_superseded(id, ticket) then supersede(id) end
  local log_ms = math.max(args.labelled_ms, args.audit_ms)
  redis.call('ZADD', prefix .. 'log', args.now, id)
  redis.call('PEXPIRE', prefix .. 'log', 2 * log_ms)
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'log', '-inf', args.now - log_ms, 'LIMIT', 0, 2)) do
    -- One that is still kept, since it was open or labelled late, goes to the back of the line.
    if redis.call('EXISTS', audit(old)) == 1 then redis.call('ZADD', prefix .. 'log', args.now - log_ms + args.texts_ms, old)
    else redis.call('ZREM', prefix .. 'log', old) end
  end
end
redis.call('PUBLISH', prefix .. 'done', id)
return 1`;

/** Gives the record's `args.fields`, whether it is superseded, whether its ticket is held, the fleet's controls, and its open item. */
export const READ = `${TICKET_FUNCTIONS}
local ticket = redis.call('HGET', record(args.id), 'ticket')
return {
  redis.call('HMGET', record(args.id), unpack(args.fields)),
  is_superseded(args.id, ticket) and 1 or 0,
  is_held(args.id, ticket),
  redis.call('HGETALL', prefix .. 'controls'),
  redis.call('HGET', prefix .. 'items', args.id),
}`;

/**
 * Takes the pending entries whose time has come, and sets when each is looked at next: later as it ages, but at its
 * deadline at the latest, and soon again after that. So sweepers can be replicas, and one can die at any point.
 */
export const TAKE_DUE = `${EVEN_WHEN_FULL}${FINISHED_STAGES}
local pending, due = prefix .. 'pending', {}
for _, id in ipairs(redis.call('ZRANGEBYSCORE', pending, '-inf', args.now, 'LIMIT', 0, args.most)) do
  local received_at, deadline_at, bulk = unpack(redis.call('HMGET', record(id), 'received_at', 'deadline_at', 'bulk'))
  if received_at then
    local deadline = tonumber(deadline_at)
    local pause = math.max(args.lease_ms, (args.now - tonumber(received_at)) / (bulk == '1' and 1 or 4))
    redis.call('ZADD', pending, deadline > args.now and math.min(deadline, args.now + pause) or args.now + args.lease_ms, id)
    due[#due + 1] = {id, deadline_at, bulk, finished(id)}
  else
    redis.call('ZREM', pending, id)
  end
end
return due`;
