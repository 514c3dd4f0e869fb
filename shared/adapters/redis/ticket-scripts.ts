import { FORMAT } from "./formats.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";

/*
 * The list ticket:TICKET has the ids of a ticket's records. Drafts that may be sent are added at its end, so a later one
 * supersedes an earlier one. Validations and drafts in shadow mode supersede nothing, and are added at its start.
 *
 * A draft that came through a limited API key has `covers`, and supersedes only drafts of those profiles.
 *
 * Records leave the list when they leave Redis for the history. So one that is superseded is also marked `superseded`.
 * One that comes back goes to the list's start, and `restored` has the version of its copy.
 */
const LATEST = 50;

export const TICKET_FUNCTIONS = `${ITEM_FUNCTIONS}
-- A record of format 1 has its profile only inside its JSON.
local function profile_of(id)
  local profile, submission = unpack(redis.call('HMGET', record(id), 'profile', 'submission'))
  return profile or string.match(submission or redis.call('HGET', audit(id), 'audit') or '', '"profile":"([%w_-]+)"') or 'default'
end

local function covers(profiles, id) return not profiles or in_any(profiles, {[profile_of(id)] = true}) end

local function latest(ticket) return redis.call('LRANGE', prefix .. 'ticket:' .. ticket, -${LATEST}, -1) end

-- Whether a draft has come in since a copy's version. The profile is nil for a validation, which nothing supersedes.
local function is_superseded_since(id, ticket, profile, version)
  for _, other in ipairs(ticket and profile and latest(ticket) or {}) do
    local format, at, profiles = unpack(redis.call('HMGET', record(other), 'format', 'supersedes_at', 'covers'))
    -- One whose texts expired before the history had it may be newer.
    if other ~= id and not format and redis.call('ZSCORE', prefix .. 'unarchived', other) then return true end
    if other ~= id and at and at * 1000 > version and (not profiles or in_any(profiles, {[profile] = true})) then return true end
  end
  return false
end

local function is_superseded(id, ticket)
  if not ticket then return false end
  local is_marked, restored = unpack(redis.call('HMGET', record(id), 'superseded', 'restored'))
  if is_marked then return true end
  if restored then return is_superseded_since(id, ticket, profile_of(id), tonumber(restored)) end
  local ids = latest(ticket)
  for i = #ids, 1, -1 do
    if ids[i] == id then return false end
    if covers(redis.call('HGET', record(ids[i]), 'covers'), id) then return true end
  end
  return #ids > 0
end

local function mark_superseded(id)
  local format = tonumber(redis.call('HGET', record(id), 'format'))
  if format and format <= ${FORMAT} and redis.call('HSETNX', record(id), 'superseded', 1) == 1 then changed(id) end
end

local function supersede(id)
  mark_superseded(id)
  close_ordinary(id, '{"outcome":"superseded","by":null,"at":"' .. args.time .. '"}')
end

local function supersede_earlier(ticket, profiles)
  for _, id in ipairs(latest(ticket)) do
    if string.sub(id, 1, 4) == 'chk_' and covers(profiles, id) then supersede(id) end
  end
end

-- An earlier release closes an item without taking it out of the set, so each one is looked at.
local function is_held(id, ticket)
  for _, other in ipairs(ticket and redis.call('SMEMBERS', prefix .. 'held:' .. ticket) or {}) do
    if other ~= id and is_escalation(redis.call('HGET', record(other), 'queues') or '') then return 1 end
  end
  return 0
end
`;

/** Deletes those of `args.ids` that belong to `args.ticket`, with all that points to them.
 * Gives the ids that were there, and the ids of the callers' jobs that held them. */
export const ERASE = `${ITEM_FUNCTIONS}
local erased, jobs = {}, {}
local function erase(id)
  for _, field in ipairs(redis.call('HKEYS', record(id))) do
    local kind, name = string.match(field, '^(%a+):(.*)')
    if kind == 'job' then jobs[#jobs + 1] = name end
    if kind == 'delivery' then
      for _, set in ipairs({'outbox', 'dead'}) do redis.call('ZREM', prefix .. set, id .. '-' .. name) end
    end
  end
  local key = redis.call('HGET', record(id), 'key')
  if key and redis.call('HGET', prefix .. 'key:' .. key, 'id') == id then redis.call('DEL', prefix .. 'key:' .. key) end
  unlist(id)
  for _, set in ipairs({'pending', 'log', 'blind', 'unarchived', 'archived'}) do redis.call('ZREM', prefix .. set, id) end
  redis.call('HDEL', prefix .. 'archiving', id)
  if redis.call('DEL', record(id), audit(id)) > 0 then erased[#erased + 1] = id end
  redis.call('LREM', prefix .. 'ticket:' .. args.ticket, 0, id)
end
for _, id in ipairs(args.ids) do
  if (redis.call('HGET', record(id), 'ticket') or args.ticket) == args.ticket then erase(id) end
end
return {erased, jobs}`;
