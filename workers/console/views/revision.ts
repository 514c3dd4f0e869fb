import { type Issue, isAtLeast } from "../../../shared/domain/issue.ts";
import type { Verdict } from "../../../shared/domain/verdict.ts";

/** The issues that the suggested revision does not cure. Without a model it only takes things out, so every omission stays. */
export const uncured = ({ issues, suggested_revision, audit }: Verdict): Issue[] =>
  issues.filter(
    ({ severity, evidence }) =>
      isAtLeast(severity, "medium") && (evidence ? suggested_revision?.includes(evidence) : audit.model === "builtin"),
  );
