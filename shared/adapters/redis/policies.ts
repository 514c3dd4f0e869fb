import { hashOf } from "../../basics/hash.ts";
import type { Edits } from "../../domain/policy-edits.ts";
import { NO_EDITS } from "../../domain/policy-edits.ts";
import type { Policies } from "../../domain/ports/policies.ts";
import { VERSIONS_KEPT } from "../../domain/ports/policies.ts";
import type { Config } from "../../policy/config.ts";
import type { Connections } from "./connections.ts";
import { asJson, EVEN_WHEN_FULL, fromJson, orUnavailable, scriptsOn } from "./script.ts";

/*
 * policy-versions  Hash: each kept version's edits by its number, the number of the `latest`, and `head`.
 * uploads          Hash: the articles of each file that a kept version names, by their hash.
 * changes          List: what leads changed, newest first.
 */

const CHANGES_KEPT = 10_000;

const LOG = `
redis.call('LPUSH', prefix .. 'changes', texts.change)
redis.call('LTRIM', prefix .. 'changes', 0, ${CHANGES_KEPT - 1})`;

/** Stores `texts.edits` as the version after `args.after`, and the texts upload.HASH. Gives 0 when that is not the latest. */
const SAVE = `
local versions, uploads, number = prefix .. 'policy-versions', prefix .. 'uploads', args.after + 1
if tonumber(redis.call('HGET', versions, 'latest') or 0) ~= args.after then return 0 end
redis.call('HSET', versions, number, texts.edits, 'latest', number, 'head', args.head)
for name, articles in pairs(texts) do
  if string.sub(name, 1, 7) == 'upload.' then redis.call('HSET', uploads, string.sub(name, 8), articles) end
end
${LOG}
if redis.call('HDEL', versions, number - ${VERSIONS_KEPT}) == 0 then return 1 end
local named = {}
for _, edits in ipairs(redis.call('HVALS', versions)) do
  for hash in string.gmatch(edits, '"hash":"(%x+)"') do named[hash] = true end
end
for _, hash in ipairs(redis.call('HKEYS', uploads)) do if not named[hash] then redis.call('HDEL', uploads, hash) end end
return 1`;

export function createPolicies(connections: Connections, config: Config): Policies {
  const { store, prefix } = connections;
  const script = scriptsOn(connections, config);
  const save = script<number>("savePolicy", SAVE);
  // A lead stops auto-send even in a full Redis, and that is logged too.
  const note = script<void>("noteChange", `${EVEN_WHEN_FULL}${LOG}`);
  const field = (name: string): Promise<string | null> => orUnavailable(store.hget(`${prefix}:policy-versions`, name));

  return {
    head: () => field("head"),
    async version(wanted) {
      const number = wanted ?? Number(await field("latest"));
      const edits = number === 0 ? NO_EDITS : fromJson<Edits>(await field(String(number)));
      return edits && { number, edits };
    },
    async save(after, edits, change, articles = {}) {
      const uploads = Object.fromEntries(Object.entries(articles).map(([hash, json]) => [`upload.${hash}`, json]));
      const texts = { ...asJson({ edits, change: { ...change, version: after + 1 } }), ...uploads };
      return (await save({ after, head: hashOf([after, edits]) }, texts)) === 1;
    },
    async articles(hash) {
      const json = await orUnavailable(store.hget(`${prefix}:uploads`, hash));
      if (!json) throw new Error("An uploaded file of the knowledge base is gone from Redis.");
      return json;
    },
    note: (change) => note({}, asJson({ change })),
    changes: async (most) =>
      (await orUnavailable(store.lrange(`${prefix}:changes`, 0, most - 1))).map((each) => JSON.parse(each)),
  };
}
