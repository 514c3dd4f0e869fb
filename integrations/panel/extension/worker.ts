import { gatewayAt } from "./direct.ts";
import type { ServiceCall, Services } from "./services.ts";
import { loadSettings, patternOf } from "./settings.ts";

async function servicesFor(origin: string | undefined): Promise<Services | undefined> {
  const settings = await loadSettings();
  const site = settings.sites.find(({ address }) => address === origin);
  if (!site) return undefined;
  const { when_unreachable, language } = settings;
  // Session storage stays in memory, and a page cannot read it.
  const { session } = chrome.storage;
  const keyOf = (name: string): string => `${origin} ${name}`;
  return {
    ...gatewayAt(settings),
    setup: async () => ({ site, when_unreachable, language }),
    recall: async (name) => (await session.get(keyOf(name)))[keyOf(name)],
    remember: (name, value) => (value ? session.set({ [keyOf(name)]: value }) : session.remove(keyOf(name))),
  };
}

async function serve({ name, values }: ServiceCall, origin: string | undefined): Promise<unknown> {
  const service = (await servicesFor(origin))?.[name] as ((...values: unknown[]) => unknown) | undefined;
  return service?.(...values);
}

/** Runs the panel on the sites that are both set up and allowed, and nowhere else. */
async function registerSites(): Promise<void> {
  const patterns = (await loadSettings()).sites.map(patternOf);
  const allowed = await Promise.all(patterns.map((pattern) => chrome.permissions.contains({ origins: [pattern] })));
  const matches = patterns.filter((_, index) => allowed[index]);
  await chrome.scripting.unregisterContentScripts();
  // The panel must listen before the page's own scripts do, or theirs would hear of a Send first.
  if (matches.length > 0)
    await chrome.scripting.registerContentScripts([
      { id: "panel", js: ["page.js"], matches, runAt: "document_start", allFrames: true },
    ]);
  await chrome.action.setBadgeText({ text: matches.length > 0 && matches.length === patterns.length ? "" : "!" });
}

const register = (): Promise<void> => navigator.locks.request("sites", registerSites);

chrome.runtime.onMessage.addListener((call: ServiceCall | "register", { origin }, respond) => {
  (call === "register" ? register() : serve(call, origin)).then(respond, () => respond(undefined));
  return true;
});
chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await register();
  if (reason === "install") await chrome.runtime.openOptionsPage();
});
chrome.runtime.onStartup.addListener(register);
chrome.permissions.onAdded.addListener(register);
chrome.permissions.onRemoved.addListener(register);
chrome.action.onClicked.addListener(() => chrome.runtime.openOptionsPage());

// Where the browser can, it keeps the stored key even from this extension's own script in a helpdesk's tab.
chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => undefined);
