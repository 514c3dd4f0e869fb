import { type Command, Option } from "commander";
import { ValidationDecision } from "../../shared/domain/validation.ts";
import { DECISIONS } from "../../shared/domain/verdict.ts";
import { example, readingDrafts, readingRows } from "./options.ts";

const fileCommand = (command: Command, decisions: readonly string[]): Command =>
  command
    .argument("<file>", "JSON, JSON Lines, CSV or XLSX, or - for standard input")
    .option("--json", "print one line of JSON for each row")
    .addOption(new Option("--fail-on <decision>", "exit with 1 on this decision or a stricter one").choices(decisions));

/** check and validate. */
export function addFileCommands(program: Command): void {
  fileCommand(readingDrafts(program.command("check")), DECISIONS)
    .description("check drafts in this process, with no Redis")
    .option("--policy <file>", "use this in place of policy.yaml")
    .option("--csv <file>", "also write each row's decision and issues to a spreadsheet")
    .option("--skip-facts", "for drafts with no sources: raise no issue for a fact that nothing bears out")
    .addHelpText(
      "after",
      example(
        'draftgate check week.csv --map draft_reply="Agent reply" --map customer_message=Question --csv found.csv',
      ),
    )
    .action(async (file, options) => {
      process.exitCode = await (await import("../commands/check.ts")).check(file, options);
    });

  fileCommand(readingRows(program.command("validate")), ValidationDecision.options)
    .description("validate models' outputs against contracts, with no Redis")
    .addHelpText("after", example("draftgate validate outputs.jsonl --json"))
    .action(async (file, options) => {
      process.exitCode = await (await import("../commands/validate.ts")).validate(file, options);
    });
}
