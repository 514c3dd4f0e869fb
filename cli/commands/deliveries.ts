import { InputError } from "../../shared/domain/input-error.ts";
import type { Delivery } from "../../shared/domain/ports/outbox.ts";
import { printList } from "../output/lists.ts";
import { withStore } from "../with-store.ts";

const SHOWN = 1000;

const unknownId = (): InputError =>
  new InputError("invalid_request", "No dead delivery has that id. `draftgate deliveries list` shows them.");

const rowOf = ({ id, at, attempts, failure }: Delivery): string[] => [
  id,
  new Date(at).toISOString(),
  `tries: ${attempts}`,
  failure ?? "",
];

export const listDead = (): Promise<void> =>
  withStore(async ({ outbox }) => {
    const { total, deliveries } = await outbox.dead(0, SHOWN);
    const failing = await outbox.failing(SHOWN);
    printList(
      ["delivery", "time", "tries", "last failure", ...(failing.length > 0 ? ["next"] : [])],
      [...deliveries.map(rowOf), ...failing.map((delivery) => [...rowOf(delivery), "will be tried again"])],
    );
    console.log(`Dead deliveries: ${total}${total > SHOWN ? `, of which these are the latest ${SHOWN}` : ""}.`);
  });

export const replayDead = (id: string | undefined): Promise<void> =>
  withStore(async ({ outbox }) => {
    const replayed = await outbox.replay(id);
    if (id && replayed === 0) throw unknownId();
    console.log(`Put back in the outbox: ${replayed}.`);
  });

export async function dropDead(id: string | undefined, { all = false }: { all?: boolean }): Promise<void> {
  if ((id === undefined) !== all) throw new InputError("invalid_request", "Give either one delivery's id or --all.");
  const dropped = await withStore(({ outbox }) => outbox.drop(id));
  if (!all && dropped === 0) throw unknownId();
  console.log(`Dropped: ${dropped}.`);
}
