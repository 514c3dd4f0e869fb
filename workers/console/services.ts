import type { Result } from "../../shared/domain/check-record.ts";
import { ticketIn } from "../../shared/domain/policy.ts";
import type { Store } from "../../shared/domain/ports/store.ts";
import { currentResult } from "../../shared/domain/release.ts";
import type { Stop, User } from "../../shared/domain/review.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import { createItemActions, type ItemActionPorts, type ItemActions } from "./item-actions.ts";
import { createLabelling, type Labelling } from "./labelling.ts";
import { createSignIn, type SignIn } from "./logins.ts";

export type ServicePorts = Store & Pick<ItemActionPorts, "config" | "recheck" | "metrics" | "logger">;

/** All that the pages and the review API work with. */
export interface Services extends ServicePorts {
  actions: ItemActions;
  labelling: Labelling;
  signIn: SignIn;
  /** The kill switch. */
  setAutoSend(isOn: boolean, user: User, reason?: string): Promise<Stop | undefined>;
  /** The ticket's latest results that are still kept, newest first. */
  historyOf(ticket_id: string, profile?: string): Promise<Result[]>;
  eraseTicket(ticket_id: string, user: User | undefined, profile?: string): Promise<number>;
}

const HISTORY = 50;

export function createServices(ports: ServicePorts): Services {
  const { users, loginTries, controls, tickets, records, config, logger } = ports;
  return {
    ...ports,
    actions: createItemActions(ports),
    labelling: createLabelling(ports),
    signIn: createSignIn(users, loginTries),

    async setAutoSend(isOn, { name }, reason) {
      const stop = isOn
        ? undefined
        : { by: name, at: new Date().toISOString(), reason: scrubbed(reason?.trim() || null) };
      await controls.setStop(stop);
      logger.warn({ by: name }, isOn ? "auto-send resumed" : "auto-send stopped");
      return stop;
    },

    async historyOf(ticket_id, profile) {
      const found = await Promise.all(
        (await tickets.idsOf(ticketIn(config, ticket_id, profile))).slice(-HISTORY).reverse().map(records.read),
      );
      return found.flatMap((each) => (each && "result" in each ? [currentResult(each)] : []));
    },

    async eraseTicket(ticket_id, user, profile) {
      const erased = await tickets.erase(ticketIn(config, ticket_id, profile));
      logger.info({ erased, by: user?.name }, "ticket erased");
      return erased;
    },
  };
}
