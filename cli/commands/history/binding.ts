import type { Binding, History } from "../../../shared/domain/ports/history.ts";
import { bindingFor } from "../../../workers/archiver/archiver.ts";
import { withStore } from "../../with-store.ts";

const leftBehind = (binding: Binding | undefined): string =>
  binding ? " The earlier history is left as it is, and no erase reaches it any more." : "";

export const bind = (): Promise<void> =>
  withStore(async ({ archive }, _config, history) => {
    const [own, { binding }] = [await bindingFor(history as History), await archive.state()];
    await archive.rebind(own);
    const where = own.kind === "postgres" ? "the database at DATABASE_URL" : "the embedded history";
    console.log(
      `Redis is bound to ${where}, and the archiver will carry over all that it holds.${binding?.id === own.id ? "" : leftBehind(binding)}`,
    );
  }, "always");

export const unbind = (): Promise<void> =>
  withStore(async ({ archive }) => {
    const { binding } = await archive.state();
    await archive.rebind(undefined);
    console.log(`Redis is bound to no history.${leftBehind(binding)}`);
  });
