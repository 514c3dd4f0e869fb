#!/usr/bin/env node

import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { InputError } from "../shared/domain/input-error.ts";
import { createProgram } from "./program/program.ts";

// On a large machine V8 lets garbage grow to three times the live heap, which doubles a long run's memory.
setFlagsFromString("--heap-growing-percent=30");

// A reader that has seen enough, such as head, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? process.exitCode : 2),
);

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof InputError || error instanceof CommanderError)) throw error;
  if (error instanceof InputError) process.stderr.write(`${error.message}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
