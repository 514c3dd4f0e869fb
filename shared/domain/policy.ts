import type { Destination } from "./destination.ts";
import type { Profile } from "./profile.ts";

/** Which events a destination wants. It holds no address and no secret. */
export type Subscription = Pick<Destination, "name" | "kind" | "events" | "decisions" | "teams" | "profiles">;

/** The settings by which a check is judged and routed. */
export interface Policy {
  /** A hash of the settings and the prompts. Comments and layout do not change it. */
  version: string;
  profileNames: string[];
  /** Throws an InputError for a name that the policy does not have. */
  profile(name?: string): Profile;
  /** For what was stored under a profile that the policy may no longer have. */
  profileOrDefault(name?: string): Profile;
  subscriptions: Subscription[];
}

/** A ticket's id names one ticket only within a space. */
export interface TicketRef {
  id: string;
  space?: string;
}

/** Throws an InputError for a profile that the policy does not have. */
export const ticketIn = (policy: Policy, id: string, profile?: string): TicketRef => ({
  id,
  space: policy.profile(profile).ticket_space,
});
