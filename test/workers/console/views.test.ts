import { expect, test } from "vitest";
import { reasonFor } from "../../../workers/console/views/reasons.ts";
import { uncured } from "../../../workers/console/views/revision.ts";
import { createGate } from "../../../workers/index.ts";
import { GOOD } from "../../support/cases.ts";

const gate = createGate({ env: {} });

test.each([
  [GOOD, /^Модель его не читала[^a-z]*$/],
  [{ ...GOOD, customer_message: "You charged me twice." }, /^Нужен специалист: двойное списание\.$/],
])("a route's reason is put in a reviewer's words %#", async (request, words) => {
  expect(reasonFor((await gate.check(request)).route, "ru")).toMatch(words);
});

test("a revision is known not to cure what it leaves in", async () => {
  const verdict = await gate.check({ ...GOOD, draft_reply: "Hello {{name}}! It is your own fault." });
  expect(verdict.suggested_revision).toBe("Hello! It is your own fault.");
  expect(uncured(verdict).map(({ code }) => code)).toContain("customer_blame");
  expect(uncured(verdict).map(({ code }) => code)).not.toContain("template_residue");
});
