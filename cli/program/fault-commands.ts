import { type Command, Option } from "commander";
import { QUEUES } from "../../shared/domain/topology.ts";
import { example, positive } from "./options.ts";

/** deliveries, failed and doctor. */
export function addFaultCommands(program: Command): void {
  const deliveries = program
    .command("deliveries")
    .description("list, replay and drop the deliveries that were given up")
    .addHelpText("after", example("draftgate deliveries list", "draftgate deliveries replay"));
  deliveries
    .command("list")
    .description("list them and those that are still tried, each with its last failure")
    .addHelpText("after", example("draftgate deliveries list"))
    .action(async () => (await import("../commands/deliveries.ts")).listDead());
  deliveries
    .command("replay [id]")
    .description("try one again, or all")
    .addHelpText("after", example("draftgate deliveries replay chk_…-verdict-callback"))
    .action(async (id) => (await import("../commands/deliveries.ts")).replayDead(id));
  deliveries
    .command("drop [id]")
    .description("take one that can never arrive off the list")
    .option("--all", "drop every one")
    .addHelpText("after", example("draftgate deliveries drop chk_…-verdict-callback"))
    .action(async (id, options) => (await import("../commands/deliveries.ts")).dropDead(id, options));

  const failed = program
    .command("failed")
    .description("list the jobs that failed, and look into one")
    .addHelpText("after", example("draftgate failed list", "draftgate failed show chk_…"));
  failed
    .command("list")
    .description("list the latest failures")
    .addOption(new Option("--stage <name>", "only those of one stage or queue").choices(QUEUES))
    .option("--limit <count>", "how many at most", positive, 50)
    .option("--json", "print one line of JSON for each")
    .addHelpText("after", example("draftgate failed list --stage scorer --limit 10"))
    .action(async (options) => (await import("../commands/failed.ts")).listFailed(options));
  failed
    .command("show <id>")
    .description("show one job's failures, and what became of its check")
    .option("--json", "print it as JSON")
    .addHelpText("after", example("draftgate failed show chk_…"))
    .action(async (id, options) => (await import("../commands/failed.ts")).showFailed(id, options));

  program
    .command("doctor")
    .description("check the config, Redis's settings, the live workers and the model; exits with 1 on a fault")
    .option("--skip-model", "send no trial checks to the model, which cost about 25 requests")
    .option("--ticket <id>", "ask the context endpoints about this ticket")
    .option("--json", "print one line of JSON for each finding")
    .addHelpText("after", example("REDIS_URL=redis://127.0.0.1:6379 draftgate doctor"))
    .action(async (options) => {
      process.exitCode = await (await import("../commands/doctor/doctor.ts")).doctor(options);
    });
}
