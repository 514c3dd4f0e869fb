#!/usr/bin/env node

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Argument, Command, CommanderError, Option } from "commander";
import { InputError } from "../shared/domain/input-error.ts";
import { UserRole } from "../shared/domain/review.ts";
import { QUEUES, ROLES } from "../shared/domain/topology.ts";
import { ValidationDecision } from "../shared/domain/validation.ts";
import { DECISIONS } from "../shared/domain/verdict.ts";
import { PACKAGE_FILE } from "../shared/policy/files.ts";
import { addHistoryCommands } from "./history-commands.ts";
import { addImportCommands } from "./import-commands.ts";
import { addMeasureCommands } from "./measure-commands.ts";
import { example, positive, readingDrafts, readingRows, since } from "./options.ts";

// On a large machine V8 lets garbage grow to three times the live heap, which doubles a long run's memory.
setFlagsFromString("--heap-growing-percent=30");

const { version, description } = JSON.parse(readFileSync(PACKAGE_FILE, "utf8"));
const program = new Command("draftgate")
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError("Add --help to see how it is used.");

const fileCommand = (command: Command, decisions: readonly string[]): Command =>
  command
    .argument("<file>", "JSON, JSON Lines, CSV or XLSX, or - for standard input")
    .option("--json", "print one line of JSON for each row")
    .addOption(new Option("--fail-on <decision>", "exit with 1 on this decision or a stricter one").choices(decisions));

/** A worker that was stopped while Redis was down still has a connection that retries. */
const leave = (): never => process.exit();

// Each command is loaded when it is run, so that `check` loads neither BullMQ nor Fastify.
fileCommand(readingDrafts(program.command("check")), DECISIONS)
  .description("check drafts in this process, with no Redis")
  .option("--policy <file>", "use this in place of policy.yaml")
  .option("--csv <file>", "also write each row's decision and issues to a spreadsheet")
  .option("--skip-facts", "for drafts with no sources: raise no issue for a fact that nothing bears out")
  .addHelpText(
    "after",
    example('draftgate check week.csv --map draft_reply="Agent reply" --map customer_message=Question --csv found.csv'),
  )
  .action(async (file, options) => {
    process.exitCode = await (await import("./commands/check.ts")).check(file, options);
  });

fileCommand(readingRows(program.command("validate")), ValidationDecision.options)
  .description("validate models' outputs against contracts, with no Redis")
  .addHelpText("after", example("draftgate validate outputs.jsonl --json"))
  .action(async (file, options) => {
    process.exitCode = await (await import("./commands/validate.ts")).validate(file, options);
  });

addMeasureCommands(program);
addHistoryCommands(program);
addImportCommands(program);

program
  .command("init")
  .description("write a config folder to edit; it never overwrites a file")
  .argument("[folder]", "where to write it", "draftgate-config")
  .addHelpText("after", example("draftgate init ./my-config"))
  .action(async (folder) => (await import("./commands/init.ts")).init(folder));

program
  .command("up")
  .description("run the gateway and every worker in one process; starts redis-server when REDIS_URL is unset")
  .addHelpText("after", example("PORT=8080 draftgate up"))
  .action(async () => {
    await (await import("./commands/up.ts")).up();
    leave();
  });

program
  .command("worker")
  .description("run some roles against REDIS_URL; PORT serves health and metrics")
  .addArgument(new Argument("<role...>").choices(ROLES))
  .addHelpText("after", example("REDIS_URL=redis://127.0.0.1:6379 PORT=9101 draftgate worker scorer grounding"))
  .action(async (roles) => {
    await (await import("./commands/worker.ts")).worker(roles);
    leave();
  });

const user = program
  .command("user")
  .description("manage the logins of the review pages")
  .addHelpText("after", example("draftgate user add anna --role lead"));
for (const [mode, what] of [
  ["add", "make a login"],
  ["reset", "give a login a new password, and perhaps a new role"],
] as const)
  user
    .command(`${mode} <name>`)
    .description(what)
    .addOption(
      new Option("--role <role>", mode === "add" ? "reviewer, if not given" : "as before, if not given").choices(
        UserRole.options,
      ),
    )
    .option("--password-stdin", "read the password from standard input; otherwise one is made and printed")
    .addHelpText("after", example(`draftgate user ${mode} anna --role lead`))
    .action(async (name, options) => (await import("./commands/user.ts")).saveUser(mode, name, options));
user
  .command("list")
  .description("list the logins")
  .addHelpText("after", example("draftgate user list"))
  .action(async () => (await import("./commands/user.ts")).listUsers());
user
  .command("remove <name>")
  .description("remove a login")
  .addHelpText("after", example("draftgate user remove anna"))
  .action(async (name) => (await import("./commands/user.ts")).removeUser(name));

program
  .command("export")
  .description("write the feedback log to standard output")
  .addOption(
    new Option("--format <format>", "cases gives the labelled checks as eval cases")
      .choices(["jsonl", "csv", "cases"])
      .default("jsonl"),
  )
  .option("--since <when>", "a span such as 7d, or a date", since)
  .option("--labelled", "only the checks that a person decided")
  .addOption(new Option("--no-texts", "leave out ticket ids, messages, drafts and final texts"))
  .addHelpText("after", example("draftgate export --format csv --since 7d > week.csv"))
  .action(async (options) => (await import("./commands/export.ts")).exportLog(options));

program
  .command("erase <ticket_id>")
  .description("delete all that is stored for a ticket")
  .option("--profile <name>", "the profile whose ticket_space the id belongs to")
  .addHelpText("after", example("draftgate erase sup_20817"))
  .action(async (ticket_id, { profile }) => (await import("./commands/erase.ts")).erase(ticket_id, profile));

const deliveries = program
  .command("deliveries")
  .description("list, replay and drop the deliveries that were given up")
  .addHelpText("after", example("draftgate deliveries list", "draftgate deliveries replay"));
deliveries
  .command("list")
  .description("list them and those that are still tried, each with its last failure")
  .addHelpText("after", example("draftgate deliveries list"))
  .action(async () => (await import("./commands/deliveries.ts")).listDead());
deliveries
  .command("replay [id]")
  .description("try one again, or all")
  .addHelpText("after", example("draftgate deliveries replay chk_…-verdict-callback"))
  .action(async (id) => (await import("./commands/deliveries.ts")).replayDead(id));
deliveries
  .command("drop [id]")
  .description("take one that can never arrive off the list")
  .option("--all", "drop every one")
  .addHelpText("after", example("draftgate deliveries drop chk_…-verdict-callback"))
  .action(async (id, options) => (await import("./commands/deliveries.ts")).dropDead(id, options));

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
  .action(async (options) => (await import("./commands/failed.ts")).listFailed(options));
failed
  .command("show <id>")
  .description("show one job's failures, and what became of its check")
  .option("--json", "print it as JSON")
  .addHelpText("after", example("draftgate failed show chk_…"))
  .action(async (id, options) => (await import("./commands/failed.ts")).showFailed(id, options));

program
  .command("doctor")
  .description("check the config, Redis's settings, the live workers and the model; exits with 1 on a fault")
  .option("--skip-model", "send no trial checks to the model, which cost about 25 requests")
  .option("--ticket <id>", "ask the context endpoints about this ticket")
  .option("--json", "print one line of JSON for each finding")
  .addHelpText("after", example("REDIS_URL=redis://127.0.0.1:6379 draftgate doctor"))
  .action(async (options) => {
    process.exitCode = await (await import("./commands/doctor/doctor.ts")).doctor(options);
  });

// A reader that has seen enough, such as head, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? process.exitCode : 2),
);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError || error instanceof CommanderError)) throw error;
  if (error instanceof InputError) process.stderr.write(`${error.message}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
