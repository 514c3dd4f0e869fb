import type { Role } from "../topology.ts";

/** One running process of the fleet. */
export interface Member {
  id: string;
  host: string;
  roles: readonly Role[];
  policy_version: string;
  model: string;
  /** Where it listens. The first release did not say. */
  url?: string;
  /** Whether it can read the records that have left Redis for PostgreSQL. The first release did not say. */
  has_database?: boolean;
}

export interface Heartbeats {
  /** Lists this process until the signal aborts. One that is killed, frozen or cut off drops out within 15 s. */
  beat(roles: readonly Role[], url: string, signal: AbortSignal): Promise<void>;
  members(): Promise<Member[]>;
}

/** While one of these runs, no record leaves Redis, since it could not read that record any more. */
export const gatewaysWithoutDatabase = (members: Member[]): Member[] =>
  members.filter(({ roles, has_database }) => roles.includes("gateway") && !has_database);
