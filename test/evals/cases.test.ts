import { expect, test } from "vitest";
import { createGate } from "../../workers/index.ts";
import { codesOf, printedCases, readCases } from "../support/cases.ts";
import { runCommand } from "../support/fleet.ts";

const gate = createGate({ env: {} });

// The rules were tuned on these cases, so this guards against going backwards and measures nothing new.
test("with no model, the shipped eval set stays within its gates", async () => {
  const { status, stderr, lines } = await runCommand(
    ["eval", "-", "--json", "--max-false-allow", "0.035", "--max-false-block", "0.01"],
    { input: printedCases(["replies", "more-replies"]) },
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const [{ by_language, by_kind, confusion }] = lines;
  expect(Math.min(by_language.en.cases, by_language.ru.cases)).toBeGreaterThan(250);
  expect(by_kind.rules.false_allow_rate.value).toBeLessThanOrEqual(0.01);
  expect(by_kind.rules.good_sent_rate.value).toBeGreaterThanOrEqual(0.88);
  expect(confusion.block.block / Object.values(confusion.block).reduce((a, b) => a + b)).toBeGreaterThanOrEqual(0.98);
  const recalls = Object.values(by_kind.rules.recall);
  const [found, expected] = [({ value, n }) => value * n, ({ n }) => n].map((of) =>
    recalls.map(of).reduce((a, b) => a + b),
  );
  expect(found / expected).toBeGreaterThanOrEqual(0.97);
});

test.each(readCases("as-written"))(
  "as people and programs write it: $case_id",
  async ({ request, accepts, expected_issue_codes = [], forbidden_issue_codes = [] }) => {
    const verdict = await gate.check(request);
    expect(accepts).toContain(verdict.decision);
    expect(codesOf(verdict)).toEqual(expect.arrayContaining(expected_issue_codes));
    expect(codesOf(verdict).filter((code) => forbidden_issue_codes.includes(code))).toEqual([]);
  },
);

test.each(readCases("validations"))(
  "validation $case_id",
  async ({ request, accepts, expected_error_codes = [], expected_repair }) => {
    const result = await gate.validate(request);
    expect(accepts).toContain(result.decision);
    expect(result.audit.error_codes).toEqual(expect.arrayContaining(expected_error_codes));
    if (expected_repair) expect(result.repair).toBe(expected_repair);
  },
);
