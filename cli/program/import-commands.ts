import type { Command } from "commander";
import { example, positive, sinceOr } from "./options.ts";

const EXAMPLES = {
  zendesk: "ZENDESK_CLIENT_ID=… ZENDESK_CLIENT_SECRET=… draftgate import zendesk --url https://example.zendesk.com",
  chatwoot: "CHATWOOT_API_TOKEN=… draftgate import chatwoot --url https://app.chatwoot.com --account 1",
};

/** The subcommands of `import`. */
export function addImportCommands(program: Command): void {
  const all = program
    .command("import")
    .description("fetch a helpdesk's replies as cases, and its articles and macros as a knowledge base")
    .addHelpText("after", example(...Object.values(EXAMPLES)));
  for (const kind of ["zendesk", "chatwoot"] as const) {
    const command = all
      .command(kind)
      .description("it only reads, and goes on where an earlier run stopped")
      .requiredOption("--url <address>", "the helpdesk's address")
      .option("--out <folder>", "where to write", `${kind}-import`)
      .addOption(sinceOr("30d", "tickets that changed since then"))
      .addHelpText("after", example(EXAMPLES[kind]))
      .action(async (options) => (await import("../commands/import/import.ts")).importFrom(kind, options));
    if (kind === "chatwoot")
      command.requiredOption("--account <id>", "the number after /accounts/ in its address", positive);
  }
}
