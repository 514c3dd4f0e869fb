import type { History } from "../../domain/ports/history.ts";
import type { CallersJobs } from "../../domain/ports/queues.ts";
import type { Config } from "../../policy/config.ts";
import { FORGET_KEYS, NOTE_ERASURE, TAKE_ERASURES } from "./archive-scripts.ts";
import type { Connections } from "./connections.ts";
import type { OwnHistory } from "./own-history.ts";
import { scriptsOn } from "./script.ts";

/** The history's side of erasing a ticket. Tickets are given by their keys. */
export interface Erasures {
  /** Notes the erasure in Redis, from where the archiver takes it even if this process gets no further. */
  note(tickets: string[]): Promise<void>;
  /** Notes it, and carries it out if this process has the history. Gives the ids that were there. */
  erase(tickets: string[]): Promise<string[]>;
  eraseNoted(): Promise<boolean>;
}

export function createErasures(connections: Connections, config: Config, own: OwnHistory, jobs: CallersJobs): Erasures {
  const script = scriptsOn(connections, config);
  const note = script<number>("noteErasure", NOTE_ERASURE);
  const take = script<[version?: number, tickets?: string[]]>("takeErasures", TAKE_ERASURES);
  const forgetKeys = script<void>("forgetKeys", FORGET_KEYS);
  let done = 0;

  async function carryOut(history: History | undefined, tickets: string[], version: number): Promise<string[]> {
    const ids: string[] = [];
    // A record that has left Redis may still have its idempotency key and its callers' jobs there.
    await history?.erase(
      tickets.map((ticket) => ({ ticket, version })),
      async (copies) => {
        const fields = copies.flatMap(({ record }) => Object.keys(record ?? {}));
        const jobIds = fields.flatMap((field) => /(?<=^job:).+/s.exec(field) ?? []);
        if (jobIds.length > 0) await jobs.forgetCallersJobs(jobIds);
        await forgetKeys({ keys: Object.fromEntries(copies.map(({ id, record }) => [record?.key ?? "", id])) });
        ids.push(...copies.map(({ id }) => id));
      },
    );
    return ids;
  }

  return {
    note: async (tickets) => void (await note({ tickets, has_history: own.isSet })),
    async erase(tickets) {
      const version = await note({ tickets, has_history: own.isSet });
      return carryOut(await own.ifAny(), tickets, version);
    },
    async eraseNoted() {
      const [version, tickets] = await take({ done });
      if (!version || !tickets) return false;
      await carryOut(await own.required(), tickets, version);
      done = version;
      return true;
    },
  };
}
