import { inputReader } from "../../../shared/domain/read-input.ts";
import { autoSendStateOf } from "../auto-send-state.ts";
import { AutoSendChange } from "../routes.ts";
import type { Services } from "../services.ts";
import { ControlsPage } from "../views/controls.tsx";
import { countIn } from "./forms.ts";
import type { Site } from "./site.ts";

const readChange = inputReader(AutoSendChange, "invalid_request");
const SHOWN = 100;

export function addControlPages(
  site: Site,
  { outbox, controls, setAutoSend, eraseTicket, currentConfig }: Services,
): void {
  site.for("lead", "GET", "/controls", async ({ form }) => {
    const [dead, failing, now] = await Promise.all([outbox.dead(0, SHOWN), outbox.failing(SHOWN), controls.read()]);
    const config = await currentConfig();
    const profiles = config.profileNames.map((name) => config.profile(name));
    return {
      page: (
        <ControlsPage
          states={profiles.map((profile) => autoSendStateOf(profile, config, now))}
          dead={dead}
          failing={failing}
          replayed={countIn(form.replayed)}
          profiles={profiles.some(({ ticket_space }) => ticket_space) ? config.profileNames : []}
          erased={countIn(form.erased)}
        />
      ),
    };
  });

  site.for("lead", "POST", "/controls/auto-send", async ({ form, user }) => {
    const { enabled, reason } = readChange(form);
    await setAutoSend(enabled, user, reason);
    return { redirect: "/review/controls?sent=auto-send" };
  });

  site.for("lead", "POST", "/controls/replay", async ({ form }) => ({
    redirect: `/review/controls?replayed=${await outbox.replay(form.id)}`,
  }));

  site.for("lead", "POST", "/controls/erase", async ({ form: { ticket_id, confirm, profile }, user }) => ({
    redirect: `/review/controls?erased=${ticket_id && confirm ? await eraseTicket(ticket_id, user, profile) : 0}`,
  }));
}
