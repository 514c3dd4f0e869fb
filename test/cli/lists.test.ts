import { expect, test } from "vitest";
import { REFUND_PROMISE } from "../support/cases.ts";
import { fleetEnv, runCommand, runRoles } from "../support/fleet.ts";
import { signedIn } from "../support/review.ts";

const AS_A_TERMINAL = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=true" };

test("a list has its header above it on a terminal, and on standard error in a pipe", async () => {
  const env = fleetEnv();
  await signedIn(await runRoles(env, { roles: ["sweeper"] }), "annabel");
  const [piped, shown] = await Promise.all(
    [env, { ...env, ...AS_A_TERMINAL }].map((each) => runCommand(["user", "list"], { env: each })),
  );
  expect(piped).toMatchObject({ stdout: "annabel\treviewer\n", stderr: "name\trole\n" });
  expect(shown).toMatchObject({ stdout: "  name     role\n  annabel  reviewer\n", stderr: "" });
});

test("check's count of issues has a header", async () => {
  const { stdout } = await runCommand(["check", "-"], { input: JSON.stringify(REFUND_PROMISE) });
  expect(stdout).toMatch(/Drafts by issue:\n +issue +drafts\n +unsupported_refund_promise +1\n/);
});
