import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadConfig } from "../../shared/policy/config.ts";
import { folderWith, runCommand } from "../support/fleet.ts";

const [scorer, grounding] = ["scorer", "grounding"].map((name) =>
  readFileSync(`config/retired-prompts/${name}.yaml`, "utf8"),
);
const envWith = (text) => ({
  DRAFTGATE_CONFIG: folderWith({ "prompts/scorer.yaml": text, "prompts/grounding.yaml": grounding }),
});

test("an unchanged copy of the retired prompts counts as the shipped prompt", () => {
  expect(loadConfig({ env: envWith(scorer) }).prompts).toEqual(loadConfig({ env: {} }).prompts);
});

test("a team's own questions and system text carry over, and doctor says what to do", async () => {
  const question = `  - id: brand_voice
    question: Does it avoid slang?
    criterion: tone
    severity: medium
    message: { en: Slang., ru: Сленг. }
    fix: { en: Drop it., ru: Уберите. }
`;
  const env = envWith(`${scorer.replace("system: |\n", "system: |\n  We sell boats.\n")}${question}`);
  const { judge } = loadConfig({ env }).prompts;
  expect([judge.system.endsWith("We sell boats."), judge.questions.at(-1).id]).toEqual([true, "brand_voice"]);
  const { lines } = await runCommand(["doctor", "--json", "--skip-model"], {
    env: { ...env, DRAFTGATE_DATA: folderWith() },
  });
  expect(lines).toContainEqual({
    status: "warn",
    subject: "prompts",
    detail: expect.stringContaining("prompts/judge.yaml"),
  });
});
