import { withoutOverlaps } from "../../shared/basics/span.ts";
import { resultOf } from "../../shared/domain/failure.ts";
import type { RulesOutput } from "../../shared/domain/stage-outputs.ts";
import {
  findInData,
  findSensitive,
  isReference,
  type Known,
  type Sensitive,
} from "../../shared/reading/sensitive/find.ts";
import { valueFinder } from "../../shared/reading/sensitive/replace.ts";
import { forbiddenValues } from "../../shared/reading/sensitive/scrub.ts";
import { toSubmitted } from "../../shared/reading/text/plain.ts";
import { type Draft, draftOf, issuesOf, voiceOf } from "../../shared/reading/ticket/draft.ts";
import { flagsOf } from "../../shared/reading/ticket/flags.ts";
import { ticketOf } from "../../shared/reading/ticket/ticket.ts";
import type { StageInput, TextWork } from "../../shared/runtime/stage.ts";
import { brokenCompanyRules } from "./company-rules.ts";
import { cureOf, isComplete, revise } from "./revision.ts";
import type { Rule, RuleInput } from "./rule.ts";

export interface RulesTools {
  catalog: readonly Rule[];
}

/** What looks sensitive in the draft itself, and what the rest of the request shows to be a secret or an id. */
function sensitiveIn(draft: Draft, known: Known, allowed: readonly string[]): Sensitive[] {
  const seen = findSensitive(draft.submitted, draft.plain).filter(
    (found) => !allowed.includes(found.value) && !isReference(found, known.references),
  );
  const repeated = valueFinder(forbiddenValues(known))(draft.submitted).flatMap((span) => {
    const value = draft.submitted.slice(...span);
    const kind = known.values.get(value);
    return kind ? [{ kind, span, value }] : [];
  });
  return withoutOverlaps([...seen, ...repeated]);
}

export const rules: TextWork<StageInput<"rules">, RulesOutput, RulesTools> = (
  { check, context },
  { config, catalog },
) => {
  const { request } = check;
  const profile = config.profile(request.profile);
  const { loaded, risk, customer_language = "unknown" } = resultOf(context) ?? {};
  const draft = draftOf(request.draft_reply, context);
  const known = findInData([request, loaded], profile.allow.values);
  const input: RuleInput = {
    draft,
    ticket: ticketOf(request, loaded),
    request,
    profile,
    flags: flagsOf(profile, request),
    risk,
    customerLanguage: customer_language,
    sensitive: sensitiveIn(draft, known, profile.allow.values),
    known,
    now: check.received_at,
  };
  const findings = catalog
    .filter(({ code }) => profile.severities[code] !== "off")
    .flatMap((rule) =>
      rule.find(input).map(({ span, submittedSpan, severity, basis, message, fix, replacement }) => ({
        code: rule.code,
        criterion: rule.criterion,
        severity: severity ?? rule.severity,
        basis: basis ?? rule.basis ?? "proof",
        message: message ?? rule.message,
        fix: fix ?? rule.fix,
        span: submittedSpan ?? (span && toSubmitted(draft.plain, span)),
        replacement,
      })),
    );
  const voice = voiceOf(profile, draft.language);
  const cures = findings.map((finding) => cureOf(draft.submitted, finding, voice));
  const curable = findings.map((finding, i) => {
    const cure = cures[i];
    return { ...finding, edit: cure && isComplete(draft.submitted, cure) ? cure : undefined };
  });
  return {
    issues: issuesOf([...curable, ...brokenCompanyRules(draft, profile)], "rules", draft, profile),
    revision: revise(
      draft.submitted,
      cures.filter((cure) => cure !== undefined),
    ),
  };
};
