import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { chatwoot } from "../../../shared/adapters/helpdesks/chatwoot.ts";
import type { Helpdesk } from "../../../shared/adapters/helpdesks/helpdesk.ts";
import { zendesk } from "../../../shared/adapters/helpdesks/zendesk.ts";
import { dayOf } from "../../../shared/basics/time.ts";
import { InputError } from "../../../shared/domain/input-error.ts";
import { fromHtml } from "../../../workers/context/knowledge/formats.ts";
import { showRowError } from "../../output/notices.ts";
import { printable } from "../../output/printable.ts";
import { type ImportFolder, openImportFolder } from "./progress.ts";

export interface ImportOptions {
  url: string;
  account?: number;
  out: string;
  since: number;
}

const say = (line: string): void => void process.stderr.write(`${printable(line)}\n`);

const TICKETS_IN_A_LINE = 25;

function addressOf(given: string): string {
  const url = URL.parse(/^\w+:\/\//.test(given) ? given : `https://${given}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username)
    throw new InputError(
      "invalid_config",
      "--url must be the helpdesk's address, such as https://example.zendesk.com.",
    );
  return url.origin;
}

async function fetchKnowledge(helpdesk: Helpdesk, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  let count = 0;
  for await (const { name, title, url, internal, body, isHtml } of helpdesk.articles()) {
    const text = isHtml ? (await fromHtml(body)).text : body;
    const head = stringify({ title, url, internal: internal || undefined });
    writeFileSync(join(folder, `${name}.md`), `---\n${head}---\n# ${title.replace(/\s+/g, " ")}\n\n${text}\n`);
    if (++count % 100 === 0) say(`Articles so far: ${count}`);
  }
  const macros = await helpdesk.macros();
  if (macros.length > 0) writeFileSync(join(folder, "macros.json"), JSON.stringify(macros, null, 2));
  say(`Articles: ${count}. Macros: ${macros.length}.`);
}

async function fetchTickets(helpdesk: Helpdesk, { progress, done, save, addTicket }: ImportFolder): Promise<void> {
  while (progress.cursor !== null) {
    const { tickets, next = null } = await helpdesk.tickets(progress.since_ms, progress.cursor);
    for (const { id, checks } of tickets) {
      if (done.has(id)) continue;
      const rows = await checks();
      for (const row of rows) if ("error" in row) showRowError(row.place, row.error);
      addTicket(
        id,
        rows.flatMap((row) => ("value" in row ? [row.value] : [])),
      );
      if (done.size % TICKETS_IN_A_LINE === 0) say(`Tickets so far: ${done.size}, with ${progress.cases} replies`);
    }
    save({ cursor: next === progress.cursor ? null : next });
  }
}

/** Fetches a helpdesk's replies as cases, and its articles and macros as a knowledge base. It changes nothing there. */
export async function importFrom(
  kind: "zendesk" | "chatwoot",
  { account = 1, out, since, ...options }: ImportOptions,
): Promise<void> {
  const url = addressOf(options.url);
  const onPause = (seconds: number, why: string): void => say(`The helpdesk ${why}. Waiting ${seconds} s.`);
  const helpdesk =
    kind === "zendesk" ? zendesk(url, process.env, onPause) : chatwoot(url, account, process.env, onPause);
  const knowledge = join(out, "knowledge");
  try {
    const folder = await openImportFolder(out, `${kind} ${url} ${account}`, since);
    const { progress } = folder;
    if (progress.has_knowledge)
      say(
        progress.cursor === null
          ? "This import is finished. For a newer one, name a new folder."
          : `Going on from ${progress.cases} replies, with tickets since ${dayOf(progress.since_ms)}.`,
      );
    else await fetchKnowledge(helpdesk, knowledge);
    folder.save({ has_knowledge: true });
    await fetchTickets(helpdesk, folder);
    console.log(`Replies: ${progress.cases}, in ${folder.casesFile}. The knowledge base is in ${knowledge}.`);
    console.log("Upload both on the review pages, or set context.knowledge_base and run draftgate check on the file.");
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall
      ? new InputError("invalid_config", `${out} cannot be written (${code}). Name another folder with --out.`)
      : error;
  }
}
