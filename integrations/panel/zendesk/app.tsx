import { render } from "preact";
import { startFlow } from "../core/flow.ts";
import { gatewayOn } from "../core/gateway.ts";
import { type Memory, WHEN_UNREACHABLE } from "../core/helpdesk.ts";
import { languageOf } from "../view/language.ts";
import { Panel, type PanelProps } from "../view/panel.tsx";
import { findingsOf, statusOf } from "../view/status.ts";
import { adoptStyles } from "../view/styles.ts";
import { wordsIn } from "../view/words.ts";
import { connect } from "./client.ts";
import { composerOf } from "./composer.ts";
import { throughProxy } from "./proxy.ts";

/** What Zendesk does with a hook that never answers is not documented, so the app refuses the save before then. */
const SAVE_DEADLINE_MS = 10_000;
/** Macros and other apps may change the comment without an event. */
const READ_EVERY_MS = 2000;

/** A browser may deny storage to a frame. The panel then works on, and forgets its checks at a reload. */
const tabMemory: Memory = {
  async get(name) {
    try {
      return JSON.parse(sessionStorage.getItem(name) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  },
  async set(name, value) {
    try {
      if (value === undefined) sessionStorage.removeItem(name);
      else sessionStorage.setItem(name, JSON.stringify(value));
    } catch {}
  },
};

const client = connect();

async function start(): Promise<PanelProps> {
  const [{ settings }, { ticketId, instanceGuid }, user] = await Promise.all([
    client.metadata(),
    client.context(),
    client.get<{ currentUser: { locale?: string } }>(["currentUser"]).catch(() => undefined),
  ]);
  const words = wordsIn(languageOf(user?.currentUser?.locale ?? navigator.language));
  const flow = startFlow({
    helpdesk: composerOf(client),
    gateway: gatewayOn(throughProxy(client, settings.host)),
    memory: tabMemory,
    ticketKey: String(ticketId ?? instanceGuid),
    whenUnreachable:
      WHEN_UNREACHABLE.find((each) => each === settings.when_unreachable?.trim().toLowerCase()) ?? "confirm",
  });
  client.on("comment.text.changed", flow.refresh);
  client.on("comment.type.changed", flow.refresh);
  client.on("ticket.submit.done", flow.sent);
  setInterval(flow.refresh, READ_EVERY_MS);

  const main = document.querySelector("main") ?? document.body;
  adoptStyles(document, "body { margin: 0 } main { padding: 2px }");
  render(<Panel flow={flow} words={words} />, main);
  new ResizeObserver(() =>
    client.invoke("resize", { width: "100%", height: `${main.offsetHeight + 1}px` }).catch(() => undefined),
  ).observe(main);
  return { flow, words };
}

const started = start();

/** Zendesk saves the ticket when this resolves, even to `false`. Only a rejection stops it. */
async function beforeSave(): Promise<true> {
  const deadline = new Promise<"slow">((resolve) => setTimeout(() => resolve("slow"), SAVE_DEADLINE_MS));
  const { flow, words } = await started;
  const answer = await Promise.race([flow.maySend(), deadline]);
  const state = flow.store.get();
  if (answer === true || state.profile?.shadow) return true;
  // The panel has the issues and the buttons, and the agent may have closed the tray that holds it.
  client.invoke("appsTray.show").catch(() => undefined);
  const { headline, lines } = statusOf(state, words);
  const issues = new Set(findingsOf(state)?.verdict.issues.map(({ code }) => `${words.term(code)}.`));
  const message = answer === "slow" ? words.say("slow") : [headline, ...issues, ...lines].filter(Boolean).join(" ");
  // Zendesk may show the message as HTML, and it can hold a reviewer's words.
  throw new Error(message.replaceAll("<", "‹").replaceAll(">", "›"));
}

client.on("ticket.save", beforeSave);
