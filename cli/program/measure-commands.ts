import { type Command, Option } from "commander";
import { amount, example, languageOf, positive, readingDrafts, share, since, sinceOr } from "./options.ts";

const REPLIES = ["--replies <file>", "record model replies in this file, and play back those that it has"] as const;

/** eval, replay and certify. */
export function addMeasureCommands(program: Command): void {
  readingDrafts(
    program.command("eval").argument("<file>", "eval cases as JSON, JSON Lines, CSV or XLSX, or - for standard input"),
  )
    .description("measure the gate on labelled cases, with no Redis")
    .option("--json", "print the run as one JSON object, where a rate's low and high are one-sided 95% bounds")
    .option("--report <file>", "write an HTML report with every miss")
    .addOption(languageOf("the report"))
    .option("--policy <file>", "use this in place of policy.yaml")
    .option(...REPLIES)
    .option("--max-false-allow <share>", "exit with 1 when the false allow rate is over this", share)
    .option("--max-false-block <share>", "exit with 1 when the false block rate is over this", share)
    .option("--baseline <run>", "compare with a run that --json printed")
    .option("--max-regressions <cases>", "exit with 1 when more cases got worse than in the baseline", amount, 0)
    .option("--max-drift <points>", "exit with 1 when the mean score moved further from the baseline's", amount)
    .addHelpText("after", example("draftgate eval cases.jsonl --report report.html --max-false-allow 0.02"))
    .action(async (file, options) => {
      process.exitCode = await (await import("../commands/eval/eval.ts")).evaluate(file, options);
    });

  program
    .command("replay")
    .description("show what another policy, prompt or model would have done to stored traffic")
    .option("--policy <file>", "the policy to try; prompts come from DRAFTGATE_CONFIG")
    .option("--model <name>", "the model to try")
    .addOption(sinceOr("7d", "a span such as 7d, or a date"))
    .option("--profile <name>", "only this profile's checks")
    .option("--limit <checks>", "stop after this many, oldest first", positive)
    .option(...REPLIES)
    .option("--concurrency <checks>", "how many are worked on at once", positive, 4)
    .option("--json", "print one JSON object, with every move")
    .addHelpText("after", example("draftgate replay --policy new-policy.yaml --since 7d"))
    .action(async (options) => {
      process.exitCode = await (await import("../commands/replay/replay.ts")).replay(options);
    });

  readingDrafts(
    program
      .command("certify")
      .argument("[file]", "a labelled random sample; without it, one is drawn from stored traffic"),
  )
    .description("bound the share of bad replies among those that are auto-sent")
    .option("--max-false-allow <share>", "the upper bound to show", share)
    .option("--confidence <share>", "how sure the bound is, one-sided (default: 0.95)", share)
    .option("--days <days>", "how long the certificate lasts (default: 30)", positive)
    .option("--profile <name>", "the profile to certify", "default")
    .option("--sample <drafts>", "the sample's size (default: enough to bear three bad replies)", positive)
    .option("--since <when>", "draw only from traffic since then", since)
    .option(...REPLIES)
    .option("--dry-run", "store nothing")
    .addOption(new Option("--restart", "drop the open sample and draw a new one").conflicts("dryRun"))
    .addOption(
      new Option("--withdraw", "remove the profile's certificate, and its revocation").conflicts([
        "dryRun",
        "maxFalseAllow",
      ]),
    )
    .option("--json", "print one JSON object")
    .addHelpText(
      "after",
      example("draftgate certify --max-false-allow 0.02", "draftgate certify sample.csv --max-false-allow 0.02"),
    )
    .action(async (file, options) => {
      process.exitCode = await (await import("../commands/certify/certify.ts")).certify(file, options);
    });
}
