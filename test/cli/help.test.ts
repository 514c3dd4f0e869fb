import { expect, test } from "vitest";
import { createProgram } from "../../cli/program/program.ts";

/** The help of every command under this one. */
const helpUnder = (parent, path) =>
  parent.commands.flatMap((command) => {
    const name = `${path} ${command.name()}`;
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    return [[name, help], ...helpUnder(command, name)];
  });

test("every command's help has an example of that command", () => {
  const all = helpUnder(createProgram(), "draftgate");
  expect(all.map(([command]) => command)).toContain("draftgate user remove");
  expect(all.filter(([command, help]) => !help.split("Example:")[1]?.includes(command))).toEqual([]);
});
