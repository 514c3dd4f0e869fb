import { DAY_MS, HOUR_MS } from "../../basics/time.ts";
import type { Trials } from "../../domain/ports/trials.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { asJson, fromJson, orUnavailable, scriptsOn } from "./script.ts";

/* A trial is the key trial:ID, with trial:ID:upload and the lists trial:ID:lines and trial:ID:rows. `trials` has the ids, newest first. */

const KEPT = 5;

const FUNCTIONS = `
local trials = prefix .. 'trials'
local function trial(id) return prefix .. 'trial:' .. id end
local function remove(id)
  redis.call('UNLINK', trial(id), trial(id) .. ':upload', trial(id) .. ':lines', trial(id) .. ':rows')
  redis.call('LREM', trials, 0, id)
end
local key = trial(args.id)`;

/** Stores `texts.trial` with `texts.upload`, and removes the oldest when there are too many. */
const CREATE = `${FUNCTIONS}
redis.call('SET', key, texts.trial, 'PX', ${DAY_MS})
if texts.upload then redis.call('SET', key .. ':upload', texts.upload, 'PX', ${HOUR_MS}) end
redis.call('LPUSH', trials, args.id)
redis.call('PEXPIRE', trials, ${DAY_MS})
for _, old in ipairs(redis.call('LRANGE', trials, ${KEPT}, -1)) do remove(old) end`;

/** Sets `texts.trial` running, unless any trial has written since `args.stale_before` while it ran. Gives 1 if it did. */
const BEGIN = `${FUNCTIONS}
for _, id in ipairs(redis.call('LRANGE', trials, 0, -1)) do
  local json = redis.call('GET', trial(id)) or ''
  if string.find(json, '"state":"running"', 1, true) and tonumber(string.match(json, '"beat_at":(%d+)')) > args.stale_before then return 0 end
end
redis.call('UNLINK', key .. ':lines', key .. ':rows')
return redis.call('SET', key, texts.trial, 'XX', 'KEEPTTL') and 1 or 0`;

/** Stores `texts.trial`, and adds the texts line.N and row.N for N up to `args.count`. Gives 0 when it is gone. */
const UPDATE = `${FUNCTIONS}
if not redis.call('SET', key, texts.trial, 'XX', 'KEEPTTL') then return 0 end
for n = 1, args.count do
  redis.call('RPUSH', key .. ':lines', texts['line.' .. n])
  redis.call('RPUSH', key .. ':rows', texts['row.' .. n])
end
for _, list in ipairs({':lines', ':rows'}) do redis.call('PEXPIRE', key .. list, redis.call('PTTL', key)) end
if args.is_done then redis.call('UNLINK', key .. ':upload') end
return 1`;

export function createTrials(connections: Connections, config: Config): Trials {
  const { store, prefix } = connections;
  const script = scriptsOn(connections, config);
  const create = script<void>("createTrial", CREATE);
  const begin = script<number>("beginTrial", BEGIN);
  const update = script<number>("updateTrial", UPDATE);
  const remove = script<void>("removeTrial", `${FUNCTIONS}\nremove(args.id)`);
  const get: Trials["get"] = async (id) =>
    /^\w+$/.test(id) ? fromJson(await orUnavailable(store.get(`${prefix}:trial:${id}`))) : undefined;
  const range = async <T>(key: string, from: number, to: number): Promise<T[]> =>
    (await orUnavailable(store.lrange(`${prefix}:trial:${key}`, from, to))).map((json) => JSON.parse(json));

  return {
    get,
    async list() {
      const ids = await orUnavailable(store.lrange(`${prefix}:trials`, 0, -1));
      return (await Promise.all(ids.map(get))).filter((trial) => trial !== undefined);
    },
    create: (trial, upload) => create({ id: trial.id }, { ...asJson({ trial }), upload }),
    upload: async (id) => (await orUnavailable(store.get(`${prefix}:trial:${id}:upload`))) ?? undefined,
    begin: async (trial, stale_before) => (await begin({ id: trial.id, stale_before }, asJson({ trial }))) === 1,
    async update(trial, rows = []) {
      const added = rows.flatMap((row, i) => [
        [`line.${i + 1}`, row.line],
        [`row.${i + 1}`, row],
      ]);
      const terms = { id: trial.id, count: rows.length, is_done: trial.state === "done" };
      return (await update(terms, asJson({ trial, ...Object.fromEntries(added) }))) === 1;
    },
    lines: (id) => range(`${id}:lines`, 0, -1),
    rows: (id, from, count) => range(`${id}:rows`, from, from + count - 1),
    remove: (id) => remove({ id }),
  };
}
