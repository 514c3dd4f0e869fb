import { DAY_MS } from "../../basics/time.ts";
import type { Study } from "../../domain/certificate.ts";
import type { Samples } from "../../domain/ports/quality.ts";
import type { Config } from "../../policy/config.ts";
import { flatLabels } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { ITEM_FUNCTIONS } from "./item-scripts.ts";
import { asJson, fromJson, orUnavailable, scriptsOn } from "./script.ts";

const STUDY_DAYS = 30;

const WAITING = `return redis.call('ZCOUNT', prefix .. 'blind', args.now - args.labelled_ms, '+inf')`;

/** Gives up to 20 of the first drafts in line whose texts are still stored. */
const FIRST_IN_LINE = `
local found, from = {}, 0
repeat
  local ids = redis.call('ZRANGE', prefix .. 'blind', from, from + 19)
  for _, id in ipairs(ids) do if redis.call('EXISTS', record(id)) == 1 then found[#found + 1] = id end end
  from = from + 20
until #found > 0 or #ids == 0
return found`;

/** The hash with the certificate's audits of this period: `audited`, `bad`, and the field `bad:ID` for each bad reply. */
const WATCH = `local watch = prefix .. 'watch:' .. args.certificate_id .. ':' .. args.period`;

/** Gives the draft `args.id` its blind `texts.labels`, and counts it in the certificate's test when `args.profile` is set.
 * The label, the test and the revocation are one step, so that no crash can part them. */
const LABEL = `${ITEM_FUNCTIONS}
if redis.call('ZREM', prefix .. 'blind', args.id) == 0 or redis.call('EXISTS', audit(args.id)) == 0 then return 'taken' end
redis.call('HSET', audit(args.id), unpack(cjson.decode(texts.labels)))
changed(args.id)
if not args.profile then return 'labelled' end
${WATCH}
if args.bad == 1 then redis.call('HSET', watch, 'bad:' .. args.id, 1) end
local audited, bad = redis.call('HINCRBY', watch, 'audited', 1), redis.call('HINCRBY', watch, 'bad', args.bad)
redis.call('PEXPIRE', watch, ${14 * DAY_MS})
if bad * args.per_bad + (audited - bad) * args.per_good < args.limit then return 'labelled' end
local certificate, revoked = unpack(redis.call('HMGET', prefix .. 'controls', 'certificate:' .. args.profile, 'revoked:' .. args.profile))
if not certificate or cjson.decode(certificate).id ~= args.certificate_id or (revoked or '') ~= '' then return 'labelled' end
local ids = {}
for _, field in ipairs(redis.call('HKEYS', watch)) do if #ids < 20 then ids[#ids + 1] = string.match(field, '^bad:(.*)') end end
local revocation = {at = args.now, audited = audited, bad = bad, check_ids = #ids > 0 and ids or nil}
redis.call('HSET', prefix .. 'controls', 'revoked:' .. args.profile, cjson.encode(revocation))
if redis.call('EXISTS', record(args.id)) == 1 then announce(args.id, args.on_revoke) end
return 'revoked'`;

/** Takes the blind label off `args.id`, and out of the certificate's test when `args.profile` is set. Gives 0 when it has none. */
const UNLABEL = `${ITEM_FUNCTIONS}
if redis.call('HDEL', audit(args.id), 'blind_good', 'blind_by', 'blind_at') == 0 then return 0 end
changed(args.id)
redis.call('ZADD', prefix .. 'blind', args.now, args.id)
redis.call('PEXPIRE', prefix .. 'blind', args.labelled_ms)
if not args.profile then return 1 end
${WATCH}
if redis.call('EXISTS', watch) == 0 then return 1 end
redis.call('HINCRBY', watch, 'audited', -1)
if redis.call('HDEL', watch, 'bad:' .. args.id) == 1 then redis.call('HINCRBY', watch, 'bad', -1) end
return 1`;

/** Stores `texts.study` and lines up `args.ids`, or gives 0 when the profile has a study.
 * Ids are random, and those with one place go in the order of their ids, so the line is shuffled. */
const OPEN_STUDY = `${ITEM_FUNCTIONS}
if not redis.call('SET', prefix .. 'study:' .. args.profile, texts.study, 'NX', 'PX', ${STUDY_DAYS * DAY_MS}) then return 0 end
for _, id in ipairs(args.ids) do
  if redis.call('EXISTS', record(id), audit(id)) == 2 then
    sample(id, 'study')
    retain(id)
  end
end
return 1`;

const CLOSE_STUDY = `
redis.call('DEL', prefix .. 'study:' .. args.profile)
for _, id in ipairs(args.ids) do redis.call('ZREM', prefix .. 'blind', id) end`;

const termsOf = ({ profile, sample, decoys }: Study): object => ({
  profile,
  ids: [...sample.map(([id]) => id), ...decoys],
});

export function createSamples(connections: Connections, config: Config): Samples {
  const script = scriptsOn(connections, config);
  const waiting = script<number>("waiting", WAITING);
  const firstInLine = script<string[]>("firstInLine", FIRST_IN_LINE);
  const label = script<Awaited<ReturnType<Samples["label"]>>>("label", LABEL);
  const unlabel = script<number>("unlabel", UNLABEL);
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
        asJson({ labels: flatLabels(labels) }),
      ),
    unlabel: async (id, watch) => (await unlabel({ id, ...watch })) === 1,
    studyOf: async (profile) =>
      fromJson(await orUnavailable(connections.store.get(`${connections.prefix}:study:${profile}`))),
    openStudy: async (study) => (await openStudy(termsOf(study), asJson({ study }))) === 1,
    closeStudy: (study) => closeStudy(termsOf(study)),
  };
}
