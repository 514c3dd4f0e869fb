import { readFileSync } from "node:fs";
import { Command } from "commander";
import { PACKAGE_FILE } from "../../shared/policy/files.ts";
import { addDataCommands } from "./data-commands.ts";
import { addFaultCommands } from "./fault-commands.ts";
import { addFileCommands } from "./file-commands.ts";
import { addFleetCommands } from "./fleet-commands.ts";
import { addHistoryCommands } from "./history-commands.ts";
import { addImportCommands } from "./import-commands.ts";
import { addMeasureCommands } from "./measure-commands.ts";

/** Every command with its flags. A command's code is loaded when it is run, so that `check` loads neither BullMQ nor Fastify. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(PACKAGE_FILE, "utf8"));
  const program = new Command("draftgate")
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError("Add --help to see how it is used.");
  addFileCommands(program);
  addMeasureCommands(program);
  addHistoryCommands(program);
  addImportCommands(program);
  addFleetCommands(program);
  addDataCommands(program);
  addFaultCommands(program);
  return program;
}
