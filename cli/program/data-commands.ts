import { type Command, Option } from "commander";
import { UserRole } from "../../shared/domain/review.ts";
import { example, since } from "./options.ts";

/** user, export and erase. */
export function addDataCommands(program: Command): void {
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
      .action(async (name, options) => (await import("../commands/user.ts")).saveUser(mode, name, options));
  user
    .command("list")
    .description("list the logins")
    .addHelpText("after", example("draftgate user list"))
    .action(async () => (await import("../commands/user.ts")).listUsers());
  user
    .command("remove <name>")
    .description("remove a login")
    .addHelpText("after", example("draftgate user remove anna"))
    .action(async (name) => (await import("../commands/user.ts")).removeUser(name));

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
    .option("--no-texts", "leave out ticket ids, messages, drafts and final texts")
    .addHelpText("after", example("draftgate export --format csv --since 7d > week.csv"))
    .action(async (options) => (await import("../commands/export.ts")).exportLog(options));

  program
    .command("erase <ticket_id>")
    .description("delete all that is stored for a ticket")
    .option("--profile <name>", "the profile whose ticket_space the id belongs to")
    .addHelpText("after", example("draftgate erase sup_20817"))
    .action(async (ticket_id, { profile }) => (await import("../commands/erase.ts")).erase(ticket_id, profile));
}
