import { inputReader } from "../../../shared/domain/read-input.ts";
import { AutoSendChange } from "../routes.ts";
import type { Services } from "../services.ts";
import { ControlsPage } from "../views/controls.tsx";
import type { Site } from "./site.ts";

const readChange = inputReader(AutoSendChange, "invalid_request");
const DEAD_SHOWN = 100;

export function addControlPages(site: Site, { outbox, setAutoSend, eraseTicket, config }: Services): void {
  const countIn = (text?: string): number | undefined => (/^\d+$/.test(text ?? "") ? Number(text) : undefined);

  site.for("lead", "GET", "/controls", async ({ form }) => ({
    page: (
      <ControlsPage
        dead={await outbox.dead(0, DEAD_SHOWN)}
        replayed={countIn(form.replayed)}
        profiles={config.profileNames.some((name) => config.profile(name).ticket_space) ? config.profileNames : []}
        erased={countIn(form.erased)}
      />
    ),
  }));

  site.for("lead", "POST", "/controls/auto-send", async ({ form, user }) => {
    const { enabled, reason } = readChange(form);
    await setAutoSend(enabled, user, reason);
    return { redirect: "/review/controls" };
  });

  site.for("lead", "POST", "/controls/replay", async ({ form }) => ({
    redirect: `/review/controls?replayed=${await outbox.replay(form.id)}`,
  }));

  site.for("lead", "POST", "/controls/erase", async ({ form: { ticket_id, confirm, profile }, user }) => ({
    redirect: `/review/controls?erased=${ticket_id && confirm ? await eraseTicket(ticket_id.trim(), user, profile) : 0}`,
  }));
}
