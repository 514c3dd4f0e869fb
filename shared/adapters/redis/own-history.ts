import type { Archive } from "../../domain/ports/archive.ts";
import type { Binding, History } from "../../domain/ports/history.ts";
import { noHistory, otherHistory } from "../../domain/ports/history.ts";

/** This process's history, as long as Redis is bound to that one or to none. */
export interface OwnHistory {
  isSet: boolean;
  /** Throws a Refusal that says why there is none to ask. */
  required(): Promise<History>;
  /** For work that can do without one. It throws only where records may have left Redis for a history that is out of reach. */
  ifAny(): Promise<History | undefined>;
}

export function ownHistory(history: History | undefined, archive: Pick<Archive, "state">): OwnHistory {
  async function under(binding: Binding | undefined): Promise<History> {
    if (!history) throw binding ? otherHistory(binding) : noHistory();
    if (binding && (binding.kind !== history.kind || binding.id !== (await history.identity())))
      throw otherHistory(binding);
    return history;
  }
  return {
    isSet: history !== undefined,
    required: async () => under((await archive.state()).binding),
    async ifAny() {
      const { binding } = await archive.state();
      // A process with no DATABASE_URL works on what Redis holds, and nothing leaves Redis while such a gateway runs.
      if (history?.kind === "postgres" && binding?.kind !== "embedded") return under(binding);
      return under(binding)
        .then((own) => own.identity().then(() => own))
        .catch(() => undefined);
    },
  };
}
