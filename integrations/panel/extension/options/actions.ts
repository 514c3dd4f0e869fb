import { gatewayAt } from "../direct.ts";
import { OPTIONAL_PARTS, type Part, patternOf, REQUIRED_PARTS, Settings, type Site } from "../settings.ts";
import { shortcutsIn } from "../shortcuts.ts";
import type { Picked } from "./picker.ts";
import type { Say } from "./say.ts";

/** A mistake that the lead can mend, worded for them. */
export class Mistake extends Error {}

function urlOf(address: string, field: string, say: Say): URL {
  if (!/^https?:\/\/[^*]+$/i.test(address.trim()) || !URL.canParse(address))
    throw new Mistake(say("bad_address", { field }));
  return new URL(address);
}

const withOrigin = (site: Site, say: Say): Site => ({
  ...site,
  address: urlOf(site.address, say("site.address"), say).origin,
});

function isSelector(selector: string): boolean {
  try {
    document.querySelector(selector);
    // A bracket left open is forgiven at a selector's end, but breaks a list that the selector is joined into.
    return document.documentElement.matches(`${selector}, html`);
  } catch {
    return false;
  }
}

function checkedSite(entered: Site, say: Say): Site {
  const site = withOrigin(entered, say);
  const { address } = site;
  const wrong = [...REQUIRED_PARTS, ...OPTIONAL_PARTS.filter((part) => site[part])].find(
    (part) => !isSelector(site[part]),
  );
  if (wrong) throw new Mistake(say("bad_selector", { address, field: say(wrong) }));
  const alike = (["replies", "notes"] as const).find((part) => site[part] === site.thread);
  if (alike) throw new Mistake(say("same_parts", { address, field: say(alike) }));
  if (!shortcutsIn(site.shortcuts)) throw new Mistake(say("bad_shortcuts", { address }));
  return site;
}

export function checked(entered: Settings, say: Say): Settings {
  const { origin, pathname } = urlOf(entered.address, say("address"), say);
  const sites = entered.sites.map((site) => checkedSite(site, say));
  const twice = sites.find(({ address }, index) => sites.findIndex((other) => other.address === address) < index);
  if (twice) throw new Mistake(say("same_site", { address: twice.address }));
  return { ...entered, address: origin + pathname.replace(/\/$/, ""), key: entered.key.trim(), sites };
}

/** The browser takes a request only just after a click, even one for access that it has already given. */
async function askFor(sites: Site[], say: Say): Promise<void> {
  const wanted = { origins: sites.map(patternOf) };
  if (!(await chrome.permissions.contains(wanted)) && !(await chrome.permissions.request(wanted)))
    throw new Mistake(say("not_allowed"));
}

/** Tries the key, and says what it is good for. */
export async function tryKey(settings: Settings, say: Say): Promise<string> {
  const answer = await gatewayAt(settings).profile();
  if (answer.kind === "unreachable") throw new Mistake(say("unreachable"));
  if (answer.kind === "refused") {
    const { status } = answer;
    throw new Mistake(say(status === 401 ? "wrong_key" : status === 403 ? "strong_key" : "refused", { status }));
  }
  const { profile, shadow } = answer.value;
  return [say("saved", { profile }), ...(shadow ? [say("shadow")] : [])].join(" ");
}

/** Stores settings that have been checked, and gives up the access to any site that is no longer among them. */
export async function save(settings: Settings, say: Say): Promise<string> {
  await askFor(settings.sites, say);
  const message = await tryKey(settings, say);
  await chrome.storage.local.set({ settings });
  const wanted = settings.sites.map(patternOf);
  const { origins = [] } = await chrome.permissions.getAll();
  await chrome.permissions.remove({ origins: origins.filter((origin) => !wanted.includes(origin)) });
  // Access that was granted more widely, in the browser's own settings, has just gone with the rest.
  await askFor(settings.sites, say);
  await chrome.runtime.sendMessage("register");
  return message;
}

/** Turns to the helpdesk's tab, lets the lead click a part of it, and turns back. */
export async function pick(entered: Site, part: Part, say: Say): Promise<Picked | undefined> {
  const site = withOrigin(entered, say);
  await askFor([site], say);
  const tabs = await chrome.tabs.query({ url: patternOf(site) });
  const [tab] = tabs.sort((one, other) => (other.lastAccessed ?? 0) - (one.lastAccessed ?? 0));
  if (tab?.id === undefined) throw new Mistake(say("pick.no_tab", { address: site.address }));
  const target = { tabId: tab.id };
  const own = await chrome.tabs.getCurrent();
  await chrome.scripting.executeScript({ target, files: ["picker.js"] });
  await turnTo(tab);
  const [frame] = await chrome.scripting.executeScript({
    target,
    func: (name: Part, hint: string) => pickPart(name, hint),
    args: [part, say("pick.hint", { part: say(part) })],
  });
  if (own) await turnTo(own);
  return frame?.result ?? undefined;
}

async function turnTo({ id, windowId }: chrome.tabs.Tab): Promise<void> {
  await chrome.tabs.update(id, { active: true });
  await chrome.windows.update(windowId, { focused: true });
}

export async function readFile(file: File, say: Say): Promise<Settings> {
  try {
    return Settings.parse(JSON.parse(await file.text()));
  } catch {
    throw new Mistake(say("bad_file"));
  }
}

export function download(settings: Settings): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(settings, null, 2)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "draftgate-settings.json" }).click();
  URL.revokeObjectURL(href);
}
