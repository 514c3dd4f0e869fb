import { expect, test } from "vitest";
import { runCommand } from "../support/fleet.ts";

/** The help of every command under this one. */
async function helpUnder(path, help) {
  const names = [...(help.split("Commands:")[1] ?? "").split("\n\n")[0].matchAll(/^ {2}(?!help)(\w+)/gm)];
  const found = [];
  for (const [, name] of names) {
    const { stdout } = await runCommand([...path, name, "--help"]);
    found.push([[...path, name].join(" "), stdout], ...(await helpUnder([...path, name], stdout)));
  }
  return found;
}

test("every command's help has an example of that command", async () => {
  const all = await helpUnder([], (await runCommand(["--help"])).stdout);
  expect(all.map(([command]) => command)).toContain("user remove");
  const lacking = all.filter(([command, help]) => !help.split("Example:")[1]?.includes(`draftgate ${command}`));
  expect(lacking).toEqual([]);
});
