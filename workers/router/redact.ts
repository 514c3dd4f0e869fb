import { mapStrings } from "../../shared/basics/json.ts";
import type { Span } from "../../shared/basics/span.ts";
import type { Issue } from "../../shared/domain/issue.ts";
import type { Verdict } from "../../shared/domain/verdict.ts";
import { findInData, type Known } from "../../shared/reading/sensitive/find.ts";
import { scrubber } from "../../shared/reading/sensitive/scrub.ts";

/**
 * The verdict with filler in place of every secret, card and government id. Evidence is cut again from the scrubbed
 * draft, so that a span which holds part of a secret shows none of it.
 */
export function redact(verdict: Verdict, scrubbedDraft: string, known: Known, allowed: readonly string[]): Verdict {
  // A model's words, and a record's fields once they are joined, can spell what the request did not.
  const written = [
    verdict.issues.filter(({ stage }) => stage === "scorer").map(({ message }) => message),
    verdict.cleared.map(({ reason }) => reason),
    verdict.suggested_revision,
    verdict.missing_information,
  ];
  const scrub = scrubber({ ...known, values: new Map([...findInData(written, allowed).values, ...known.values]) });
  const cut = (span: Span): string => scrubbedDraft.slice(...span);
  const redacted = <T extends Issue>(issue: T): T => ({
    ...issue,
    message: scrub(issue.message),
    ...(issue.wording && { wording: mapStrings(issue.wording, scrub) }),
    ...(issue.span && { evidence: cut(issue.span) }),
  });
  const { ticket_id, suggested_revision, missing_information, warnings, metadata, grounding, audit } = verdict;
  return {
    ...verdict,
    ...mapStrings({ ticket_id, suggested_revision, missing_information, warnings, metadata }, scrub),
    issues: verdict.issues.map(redacted),
    cleared: verdict.cleared.map((issue) => ({
      ...redacted(issue),
      reason: scrub(issue.reason),
      citations: mapStrings(issue.citations, scrub),
    })),
    grounding: {
      ...grounding,
      claims: grounding.claims.map((claim) => ({
        ...claim,
        text: cut(claim.span),
        source_id: claim.source_id && scrub(claim.source_id),
        quote: claim.quote && scrub(claim.quote),
      })),
    },
    audit: {
      ...audit,
      ...mapStrings({ sources: audit.sources, draft_prompt_version: audit.draft_prompt_version }, scrub),
    },
  };
}
