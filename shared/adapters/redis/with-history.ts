import type { CheckRecord } from "../../domain/check-record.ts";
import type { LogEntry } from "../../domain/log-entry.ts";
import type { Fields, RecordCopy } from "../../domain/ports/history.ts";
import type { Store } from "../../domain/ports/store.ts";
import { isValidationId } from "../../domain/submission.ts";
import type { Config } from "../../policy/config.ts";
import { DRAWING, RESTORE, SINCE_COPIED } from "./archive-scripts.ts";
import { entriesReader } from "./audit-log.ts";
import type { Connections } from "./connections.ts";
import { controlsOf } from "./controls.ts";
import type { Surroundings } from "./fields.ts";
import { checkRecordOf, entryOf, textsIn } from "./fields.ts";
import type { OwnHistory } from "./own-history.ts";
import { scriptsOn } from "./script.ts";

type Readers = Pick<Store, "records" | "log" | "samples">;

const prefixed = (group: string, fields: Fields = {}): Fields =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${group}.${name}`, value]));

const termsOf = ({ id, version, ticket, audit, kept_until, texts_until }: RecordCopy): object => ({
  id,
  version,
  ticket,
  kept_until,
  texts_until,
  profile: isValidationId(id) ? undefined : entryOf(audit)?.profile,
});

/**
 * The same ports, for records that have left Redis too. A read takes the copy from the history. A change first puts the
 * copy back, so that one script serves both cases, and the archiver later takes it away again.
 */
export function withHistory(
  { records, log, samples }: Readers,
  own: OwnHistory,
  connections: Connections,
  config: Config,
): Readers {
  const script = scriptsOn(connections, config);
  const sinceCopied = script<[number, number, number, string[]]>("sinceCopied", SINCE_COPIED);
  const restore = script<void>("restore", RESTORE);
  const drawing = script<void>("drawing", DRAWING);
  const readEntries = entriesReader(connections, config);

  async function archived(id: string): Promise<{ copy: RecordCopy; surroundings: Surroundings } | undefined> {
    const copy = await (await own.ifAny())?.copyOf(id);
    if (!copy) return undefined;
    const [erased, superseded, held, controls] = await sinceCopied(termsOf(copy));
    const isSuperseded = !isValidationId(id) && Boolean(superseded || copy.record?.superseded);
    const surroundings = { item: undefined, isSuperseded, isTicketHeld: held === 1, controls: controlsOf(controls) };
    return erased ? undefined : { copy, surroundings };
  }

  async function archivedRecord(id: string): Promise<CheckRecord | undefined> {
    const found = await archived(id);
    return found?.copy.record && checkRecordOf(found.copy.record, found.surroundings);
  }

  /** True when the history had the record. */
  async function bringBack(id: string): Promise<boolean> {
    const copy = await (await own.ifAny())?.copyOf(id);
    if (copy) await restore(termsOf(copy), { ...prefixed("audit", copy.audit), ...prefixed("record", copy.record) });
    return copy !== undefined;
  }

  /** A change gives false when its record is not in Redis. */
  const changing = async (id: string, change: () => Promise<boolean>): Promise<boolean> =>
    (await change()) || ((await bringBack(id)) && change());

  return {
    records: {
      ...records,
      read: async (id) => (await records.read(id)) ?? archivedRecord(id),
      readRecord: async (id) => (await records.readRecord(id)) ?? archivedRecord(id),
      noteJob: (id, jobId) => changing(id, () => records.noteJob(id, jobId)),
    },

    log: {
      read: async (id) => (await log.read(id)) ?? entryOf((await archived(id))?.copy.audit ?? {}),
      texts: async (id) => (await log.texts(id)) ?? textsIn((await archived(id))?.copy.record ?? {}),
      note: (id, note) => changing(id, () => log.note(id, note)),
      markFalseAlarm: (id, index, code) => changing(id, () => log.markFalseAlarm(id, index, code)),

      async *entries(since_ms) {
        const seenInRedis = new Set<string>();
        for await (const part of (await own.ifAny())?.audits(since_ms) ?? []) {
          const newer = await readEntries(part.map(({ id }) => id));
          for (const [i, { id, audit }] of part.entries()) {
            if (newer[i]) seenInRedis.add(id);
            yield newer[i] ?? (entryOf(audit) as LogEntry);
          }
        }
        for await (const entry of log.entries(since_ms)) if (!seenInRedis.has(entry.check_id)) yield entry;
      },

      async latest(...span) {
        const history = await own.ifAny();
        return history?.kind === "postgres" ? (await history.latestAudits(...span)).map(entryOf) : log.latest(...span);
      },
    },

    samples: {
      ...samples,
      unlabel: (id, watch) => changing(id, () => samples.unlabel(id, watch)),
      async openStudy(study) {
        for (const id of [...study.sample.map(([id]) => id), ...study.decoys]) {
          await drawing({ is_on: true });
          await bringBack(id);
        }
        return samples.openStudy(study).finally(() => drawing());
      },
    },
  };
}
