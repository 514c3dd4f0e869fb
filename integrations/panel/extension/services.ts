import type { Gateway } from "../core/gateway.ts";
import type { Settings, Site } from "./settings.ts";

/** What a helpdesk's tab may know of the settings. The key and Draftgate's address are not among it. */
export interface Setup extends Pick<Settings, "when_unreachable" | "language"> {
  site: Site;
}

/** What the service worker does for a helpdesk's tab. */
export interface Services extends Gateway {
  setup(): Promise<Setup>;
  recall(name: string): Promise<unknown>;
  remember(name: string, value: unknown): Promise<void>;
}

export interface ServiceCall {
  name: keyof Services;
  values: unknown[];
}
