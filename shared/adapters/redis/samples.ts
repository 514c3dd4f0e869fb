import { DAY_MS } from "../../basics/time.ts";
import type { Study } from "../../domain/certificate.ts";
import type { Samples } from "../../domain/ports/quality.ts";
import type { Config } from "../../policy/config.ts";
import { flatLabels } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { fromJson, orUnavailable, scriptsOn } from "./script.ts";

export const STUDY_DAYS = 30;

const WAITING = `return redis.call('ZCOUNT', P .. 'blind', a.now - a.labelled_ms, '+inf')`;

const FIRST_IN_LINE = `
local found, from = {}, 0
repeat
  local ids = redis.call('ZRANGE', P .. 'blind', from, from + 19)
  for _, id in ipairs(ids) do if redis.call('EXISTS', record(id)) == 1 then found[#found + 1] = id end end
  from = from + 20
until #found > 0 or #ids == 0
return found`;

/** ARGV: labels. The label, the test and the revocation are one step, so that no crash can part them. */
const LABEL = `${ITEM_FUNCTIONS}
if redis.call('ZREM', P .. 'blind', a.id) == 0 or redis.call('EXISTS', audit(a.id)) == 0 then return 'taken' end
redis.call('HSET', audit(a.id), unpack(cjson.decode(ARGV[2])))
if not a.profile then return 'labelled' end
local watch = P .. 'watch:' .. a.certificate_id .. ':' .. a.period
local audited, bad = redis.call('HINCRBY', watch, 'audited', 1), redis.call('HINCRBY', watch, 'bad', a.bad)
redis.call('PEXPIRE', watch, ${14 * DAY_MS})
if bad * a.per_bad + (audited - bad) * a.per_good < a.limit then return 'labelled' end
local certificate, revoked = unpack(redis.call('HMGET', P .. 'controls', 'certificate:' .. a.profile, 'revoked:' .. a.profile))
if not certificate or cjson.decode(certificate).id ~= a.certificate_id or (revoked or '') ~= '' then return 'labelled' end
redis.call('HSET', P .. 'controls', 'revoked:' .. a.profile, cjson.encode({at = a.now, audited = audited, bad = bad}))
if redis.call('EXISTS', record(a.id)) == 1 then announce(a.id, a.on_revoke) end
return 'revoked'`;

/** ARGV: study. Ids are random, and those with one place go in the order of their ids, so the line is shuffled. */
const OPEN_STUDY = `${ITEM_FUNCTIONS}
if not redis.call('SET', P .. 'study:' .. a.profile, ARGV[2], 'NX', 'PX', ${STUDY_DAYS * DAY_MS}) then return 0 end
for _, id in ipairs(a.ids) do
  if redis.call('EXISTS', record(id), audit(id)) == 2 then
    sample(id, 'study')
    retain(id)
  end
end
return 1`;

const CLOSE_STUDY = `
redis.call('DEL', P .. 'study:' .. a.profile)
for _, id in ipairs(a.ids) do redis.call('ZREM', P .. 'blind', id) end`;

const termsOf = ({ profile, sample, decoys }: Study): object => ({
  profile,
  ids: [...sample.map(([id]) => id), ...decoys],
});

export function createSamples(connections: Connections, config: Config): Samples {
  const script = scriptsOn(connections, config);
  const waiting = script<number>("waiting", WAITING);
  const firstInLine = script<string[]>("firstInLine", FIRST_IN_LINE);
  const label = script<Awaited<ReturnType<Samples["label"]>>>("label", LABEL);
  const openStudy = script<number>("openStudy", OPEN_STUDY);
  const closeStudy = script<void>("closeStudy", CLOSE_STUDY);
  return {
    waiting: () => waiting(),
    async next() {
      const ids = await firstInLine();
      return ids[Math.floor(Math.random() * ids.length)];
    },
    label: (id, labels, watch) =>
      label(
        { id, ...watch, bad: Number(!labels.blind_good), on_revoke: watch?.onRevoke.join() },
        JSON.stringify(flatLabels(labels)),
      ),
    studyOf: async (profile) =>
      fromJson(await orUnavailable(connections.store.get(`${connections.prefix}:study:${profile}`))),
    openStudy: async (study) => (await openStudy(termsOf(study), JSON.stringify(study))) === 1,
    closeStudy: (study) => closeStudy(termsOf(study)),
  };
}
