import { type Command, InvalidArgumentError, Option } from "commander";
import { timeOf } from "../../shared/basics/time.ts";
import { READER_LANGUAGES } from "../../shared/messages/catalog.ts";

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number of 1 or more.");
  return Number(text);
}

export function amount(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError("Give a number of 0 or more.");
  return Number(text);
}

/** "0.02" or "2%". */
export function share(text: string): number {
  const value = /^\d*\.?\d+%?$/.test(text) ? Number.parseFloat(text) / (text.endsWith("%") ? 100 : 1) : Number.NaN;
  if (!(value <= 1))
    throw new InvalidArgumentError("Give a share from 0 to 1, such as 0.02, or a percentage, such as 2%.");
  return value;
}

/** "7d" or a date, as milliseconds since the epoch. */
export function since(text: string): number {
  const time = timeOf(text);
  if (time === undefined)
    throw new InvalidArgumentError("Give a span such as 7d or 12h, or a time such as 2027-03-01 or 2027-03-01T12:00Z.");
  return time;
}

/** `--since` with a default, which the help shows as it is written. */
export const sinceOr = (span: string, about: string): Option =>
  new Option("--since <when>", about).argParser(since).default(since(span), span);

export const languageOf = (what: string): Option =>
  new Option("--language <language>", `of ${what}`).choices(READER_LANGUAGES).default("en");

export const example = (...lines: string[]): string => `\nExample:\n${lines.map((line) => `  ${line}`).join("\n")}`;

/** The options of every command that reads a file of rows. */
export const readingRows = (command: Command): Command =>
  command
    .option(
      "--map <field=column>",
      "take a field from a column of another name (repeatable)",
      (pair, pairs: string[]) => [...pairs, pair],
      [],
    )
    .option("--encoding <name>", "the file's encoding, such as windows-1251", "utf-8")
    .option("--sheet <name>", "the sheet of a workbook, if not the first that has the header")
    .option("--concurrency <rows>", "how many rows are worked on at once", positive, 4);

/** The same, for a command that reads drafts. */
export const readingDrafts = (command: Command): Command =>
  readingRows(command)
    .option(
      "--messages",
      "each row is one message; --map then knows ticket_id, role, text, public, private, at, author and tags",
    )
    .addOption(
      new Option("--dates <order>", "whether the day or the month comes first in 03/04/2027").choices(["dmy", "mdy"]),
    );
