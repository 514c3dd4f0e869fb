import type { Result } from "../../shared/domain/check-record.ts";
import { ticketIn } from "../../shared/domain/policy.ts";
import { byNow } from "../../shared/domain/policy-edits.ts";
import type { Store } from "../../shared/domain/ports/store.ts";
import type { ReadUpload } from "../../shared/domain/ports/uploads.ts";
import { currentResult } from "../../shared/domain/release.ts";
import type { Stop, User } from "../../shared/domain/review.ts";
import type { CurrentConfig } from "../../shared/policy/edits.ts";
import { scrubbed } from "../../shared/reading/sensitive/scrub.ts";
import type { Pipeline } from "../../shared/runtime/pipeline.ts";
import { createItemActions, type ItemActionPorts, type ItemActions } from "./item-actions.ts";
import { createLabelling, type Labelling } from "./labelling.ts";
import { createSignIn, type SignIn } from "./logins.ts";
import type { PolicyEditing } from "./policy-editing.ts";
import { createPolicyEditing } from "./policy-editing.ts";
import type { TrialRuns } from "./trial-runs.ts";
import { createTrialRuns } from "./trial-runs.ts";

export interface ServicePorts extends Store, Pick<ItemActionPorts, "config" | "metrics" | "logger"> {
  currentConfig: CurrentConfig;
  pipeline: Pick<Pipeline, "recheck" | "tryOut" | "knowledge">;
  readUpload: ReadUpload;
  /** Aborts when the process stops. */
  signal: AbortSignal;
}

/** All that the pages and the review API work with. */
export interface Services extends ServicePorts {
  actions: ItemActions;
  labelling: Labelling;
  signIn: SignIn;
  editing: PolicyEditing;
  runs: TrialRuns;
  /** The kill switch. */
  setAutoSend(isOn: boolean, user: User, reason?: string): Promise<Stop | undefined>;
  /** The ticket's latest results that are still kept, newest first. */
  historyOf(ticket_id: string, profile?: string): Promise<Result[]>;
  eraseTicket(ticket_id: string, user: User | undefined, profile?: string): Promise<number>;
}

const HISTORY = 50;

export function createServices(ports: ServicePorts): Services {
  const { users, loginTries, controls, tickets, records, policies, pipeline, config, currentConfig, logger } = ports;
  return {
    ...ports,
    actions: createItemActions({ ...ports, recheck: async (input) => pipeline.recheck(input, await currentConfig()) }),
    editing: createPolicyEditing(ports),
    runs: createTrialRuns(ports),
    labelling: createLabelling(ports),
    signIn: createSignIn(users, loginTries),

    async setAutoSend(isOn, { name }, reason) {
      const stop = isOn
        ? undefined
        : { by: name, at: new Date().toISOString(), reason: scrubbed(reason?.trim() || null) };
      await controls.setStop(stop);
      await policies.note({ ...byNow(name), kind: isOn ? "resumed" : "stopped", note: stop?.reason ?? undefined });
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
