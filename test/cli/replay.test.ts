import { join } from "node:path";
import { expect, test } from "vitest";
import { GOOD } from "../support/cases.ts";
import { dump, fleetEnv, folderWith, runCommand, runRoles } from "../support/fleet.ts";
import { madeUp } from "../support/made-up.ts";
import { RUDE } from "../support/review.ts";

test("replay shows the decisions that a policy would move, with their labels, and changes nothing", async () => {
  const env = fleetEnv();
  const fleet = await runRoles(env);
  const leak = { ...GOOD, draft_reply: `Use the key ${madeUp("stripe")} to sign in.` };
  const sundays = { ...GOOD, draft_reply: "The shop opens at 10 am on Saturdays. It is closed on Sundays." };
  const [, rude, closed] = await Promise.all([GOOD, RUDE, sundays, leak].map((request) => fleet.check(request)));
  await fleet.post(`/v1/checks/${rude.check_id}/feedback`, { qa_decision: "edit" });
  const policy = join(
    folderWith({ "new.yaml": "severities: { customer_blame: off }\nforbidden_phrases: [closed on Sundays]\n" }),
    "new.yaml",
  );
  const stored = async () =>
    (await dump(env))
      .filter(({ key }) => /^(?:record|audit|log|items|queue|outbox|quality)/.test(key))
      .map(({ key, text }) => key + text)
      .sort();
  const before = await stored();

  expect((await runCommand(["replay", "--json"], { env })).lines).toMatchObject([{ checks: 4, moves: [] }]);
  const [replay] = (await runCommand(["replay", "--policy", policy, "--since", "7d", "--json"], { env })).lines;
  expect(replay).toMatchObject({ checks: 4, labelled: 1, transitions: { "edit>send": 1, "send>review": 1 } });
  expect(replay.moves).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        check_id: rude.check_id,
        removed: ["customer_blame"],
        accepts: ["edit"],
        change: "regressed",
      }),
      expect.objectContaining({ check_id: closed.check_id, added: ["forbidden_phrase"], accepts: null }),
    ]),
  );
  expect((await runCommand(["replay", "--policy", policy], { env })).stdout).toMatch(
    /4 checks replayed for \$0, and 2 would move.*before → now +checks\n.*ticket or check: before → now/s,
  );
  expect(before.length).toBeGreaterThan(8);
  expect(await stored()).toEqual(before);
});

test("replay with nothing stored, or a span that is none, says what to do", async () => {
  expect((await runCommand(["replay"], { env: fleetEnv() })).stdout).toContain("There is no check to replay");
  expect(await runCommand(["replay", "--since", "lately"], { env: fleetEnv() })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("7d"),
  });
});
