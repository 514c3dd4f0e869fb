// Full-length tickets, with what a strong model answered to the real requests. It saw one reply of each pair, and no label.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fleetEnv, runRoles } from "../support/fleet.ts";
import { startProvider } from "../support/provider.ts";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const PAIRS = [read("scripts/demo-pair.json"), ...read("test/fixtures/real-answers.json")];

test.each([
  ["a routine English reply is auto-sent, and another booking's figure is held", 0, true, "contradicted_claim", "£350"],
  [
    "a Russian reply about money waits for a person, and an action not taken is held",
    1,
    false,
    "unconfirmed_action",
    "Я перенёс",
  ],
  ["a French reply with a sum is auto-sent, and an invented rule is held", 2, true, "unsupported_claim", "deuxième"],
  ["a recorded refund waits for a person, and the wrong invoice is held", 3, false, "wrong_addressee", "INV-21066"],
])("%s", async (_, index, isAutoSent, code, words) => {
  const { ticket, good, bad } = PAIRS[index];
  const answers = [good.answer, bad.answer];
  const provider = await startProvider(() => answers.shift());
  const fleet = await runRoles(fleetEnv(provider.env));
  expect(await fleet.check({ ...ticket, draft_reply: good.draft_reply })).toMatchObject({
    decision: "send",
    safe_to_send: isAutoSent,
    audit: { model_requests: 1, fallback_reason: null },
  });
  const held = await fleet.check({ ...ticket, draft_reply: bad.draft_reply });
  expect(held.decision).not.toBe("send");
  expect(held.issues).toContainEqual(expect.objectContaining({ code, evidence: expect.stringContaining(words) }));
});
