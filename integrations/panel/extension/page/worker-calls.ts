import { type Answer, type Gateway, UNREACHABLE } from "../../core/gateway.ts";
import type { Memory } from "../../core/helpdesk.ts";
import type { ServiceCall, Setup } from "../services.ts";

/** Gives undefined when the service worker is gone, as it is for an open tab after the extension is updated. */
async function call<T>(name: ServiceCall["name"], ...values: unknown[]): Promise<T | undefined> {
  try {
    return (await chrome.runtime.sendMessage<ServiceCall, T | null>({ name, values })) ?? undefined;
  } catch {
    return undefined;
  }
}

const ask = async <T>(name: keyof Gateway, ...values: unknown[]): Promise<Answer<T>> =>
  (await call<Answer<T>>(name, ...values)) ?? UNREACHABLE;

export const loadSetup = (): Promise<Setup | undefined> => call("setup");

export const gateway: Gateway = {
  profile: () => ask("profile"),
  preview: (request) => ask("preview", request),
  check: (request, waitS) => ask("check", request, waitS),
  read: (id, waitS) => ask("read", id, waitS),
  report: (ids, finalText) => call("report", ids, finalText),
};

export const memory: Memory = {
  get: (name) => call("recall", name),
  set: (name, value) => call("remember", name, value),
};
