import type { Archive, Taken } from "../../domain/ports/archive.ts";
import { digestId, isValidationId } from "../../domain/submission.ts";
import type { Config } from "../../policy/config.ts";
import * as scripts from "./archive-scripts.ts";
import type { Connections } from "./connections.ts";
import { entryOf, textsIn } from "./fields.ts";
import { requireKnownFormat } from "./formats.ts";
import { asJson, fieldsOf, fromJson, scriptsOn } from "./script.ts";

const EVICTED_AT_ONCE = 200;

type TakenReply = [id: string, version: number, audit: string[], audit_ms: number, record: string[], texts_ms: number];

function takenOf([id, version, flatAudit, audit_ms, flatRecord, texts_ms]: TakenReply): Taken {
  const audit = fieldsOf(flatAudit);
  const record = flatRecord.length > 0 ? fieldsOf(flatRecord) : undefined;
  const copy = {
    id,
    version,
    ticket: record?.ticket ?? audit.ticket?.slice(1, -1),
    audit,
    record,
    kept_until: Date.now() + audit_ms,
    texts_until: Date.now() + texts_ms,
  };
  return {
    copy,
    read() {
      requireKnownFormat(audit.format);
      return isValidationId(id) ? {} : { entry: entryOf(audit), texts: record && textsIn(record) };
    },
  };
}

export function createArchive(connections: Connections, config: Config): Archive {
  const script = scriptsOn(connections, config);
  const state = script<[string | null, string | null, number, string[]]>("archiveState", scripts.STATE);
  const bind = script<string>("bind", scripts.BIND);
  const carryOver = script<number>("carryOver", scripts.CARRY_OVER);
  const restartCarryOver = script<void>("restartCarryOver", scripts.RESTART_CARRY_OVER);
  const renew = script<number>("renew", scripts.RENEW);
  const take = script<TakenReply[]>("takeCopies", scripts.TAKE);
  const settle = script<void>("settleCopies", scripts.SETTLE);
  const evict = script<number>("evict", scripts.EVICT);
  const announceDigest = script<void>("announceDigest", scripts.ANNOUNCE_DIGEST);

  return {
    async state() {
      const [binding, cursor, waiting, [, since]] = await state();
      return {
        binding: fromJson(binding),
        waiting,
        lag_ms: since ? Math.max(0, Date.now() - Number(since)) : 0,
        isCarryingOver: cursor !== null,
      };
    },
    bind: async (binding) => JSON.parse(await bind({ history: binding.id }, asJson({ binding }))),
    rebind: async (binding) => void (await bind({ history: binding?.id, replaces: true }, asJson({ binding }))),
    carryOver: async () => (await carryOver()) === 1,
    restartCarryOver: () => restartCarryOver(),
    async renewOpenItems() {
      for (let from = await renew({ from: 0 }); from > 0; ) from = await renew({ from });
    },
    take: async ({ id }, most) => (await take({ history: id, most })).map(takenOf),
    settle: ({ id, kind }, copies) =>
      settle({
        history: id,
        may_leave: kind === "postgres",
        copies: Object.fromEntries(copies.map((copy) => [copy.id, String(copy.version)])),
      }),
    evict: async ({ id }, after_ms) =>
      (await evict({ history: id, after_ms, most: EVICTED_AT_ONCE })) === EVICTED_AT_ONCE,
    announceDigest: (monday, deliveries) => announceDigest({ id: digestId(monday), names: deliveries.join() }),
  };
}
