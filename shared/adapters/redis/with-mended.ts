import { type CheckResult, isVerdict, type PendingCheck } from "../../domain/check-record.ts";
import type { Records } from "../../domain/ports/records.ts";

/** The same port, which reads a mended text's check along with the verdict that names it. */
export function withMended(records: Records): Records {
  async function joined<Found extends CheckResult | PendingCheck | undefined>(found: Found): Promise<Found> {
    const id = found && "result" in found && isVerdict(found.result) && found.result.revised?.check_id;
    return id ? { ...found, mended: await records.read(id) } : found;
  }
  return {
    ...records,
    read: async (id) => joined(await records.read(id)),
    readRecord: async (id) => joined(await records.readRecord(id)),
  };
}
