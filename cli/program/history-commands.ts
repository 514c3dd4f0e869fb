import { type Command, Option } from "commander";
import { Grouping } from "../../shared/domain/history.ts";
import { DECISIONS, Topic } from "../../shared/domain/verdict.ts";
import { example, languageOf, positive, since } from "./options.ts";

const FILTERS = {
  author: "who wrote the draft",
  decision: DECISIONS.join(", "),
  code: "the code of an issue",
  tag: "one of the request's tags",
  topic: Topic.options.join(", "),
  profile: "a profile's name",
  ticket: "a whole ticket id, in any letter case",
  since: "a span such as 7d, a date or a time",
  until: "a date, whose day is included, or a time",
};

const filtering = (command: Command): Command =>
  Object.entries(FILTERS)
    .reduce((each, [name, about]) => each.option(`--${name} <value>`, about), command)
    .option("--held", "only checks whose decision was not send")
    .option("--json", "print the answer as the API gives it");

/** The subcommands of `history`. */
export function addHistoryCommands(program: Command): void {
  const history = program
    .command("history")
    .description("search past checks, and report on them")
    .addHelpText(
      "after",
      example("draftgate history search refund --since 7d", "draftgate history report --by author"),
    );

  filtering(history.command("search").argument("[words...]", "words of the message, the draft or the final text"))
    .description("list checks, newest first")
    .option("--limit <checks>", "how many at most", positive)
    .option("--cursor <cursor>", "go on from an earlier page")
    .addOption(new Option("--csv", "write every check that fits as CSV").conflicts(["json", "limit", "cursor"]))
    .addHelpText("after", example("draftgate history search refund --author anna --since 7d"))
    .action(async (words, options) => (await import("../commands/history/reading.ts")).search(words, options));

  filtering(history.command("report"))
    .description("count checks by author, tag, issue, topic or time")
    .addOption(new Option("--by <grouping>", "what a row is").choices(Grouping.options).default("author"))
    .option("--limit <rows>", "how many at most", positive)
    .addHelpText("after", example("draftgate history report --by tag --since 30d"))
    .action(async (options) => (await import("../commands/history/reading.ts")).report(options));

  history
    .command("digest")
    .description("print a week's digest, and send nothing")
    .option("--week <date>", "any day of the week (default: last week)", since)
    .addOption(languageOf("the text"))
    .option("--json", "print it as a webhook gets it")
    .addHelpText("after", example("draftgate history digest --week 2027-03-01"))
    .action(async (options) => (await import("../commands/history/reading.ts")).digest(options));

  history
    .command("bind")
    .description("archive to this process's history from now on, starting with all that Redis holds")
    .addHelpText("after", example("DATABASE_URL=postgres://draftgate@db/draftgate draftgate history bind"))
    .action(async () => (await import("../commands/history/binding.ts")).bind());

  history
    .command("unbind")
    .description("go back to Redis alone; stop the archivers first")
    .addHelpText("after", example("draftgate history unbind"))
    .action(async () => (await import("../commands/history/binding.ts")).unbind());
}
