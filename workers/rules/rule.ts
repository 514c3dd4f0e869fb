import type { Span } from "../../shared/basics/span.ts";
import type { CheckRequest } from "../../shared/domain/check-request.ts";
import { type Criterion, gradeOf, isIssueCode, type Severity } from "../../shared/domain/issue.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import type { Risk } from "../../shared/domain/stage-outputs.ts";
import type { TextLanguage } from "../../shared/domain/text.ts";
import type { Wording } from "../../shared/messages/catalog.ts";
import type { Known, Sensitive } from "../../shared/reading/sensitive/find.ts";
import { says } from "../../shared/reading/text/grammar.ts";
import type { Sentence } from "../../shared/reading/text/sentence.ts";
import type { WordList } from "../../shared/reading/text/word-list.ts";
import type { Draft } from "../../shared/reading/ticket/draft.ts";
import type { Ticket } from "../../shared/reading/ticket/ticket.ts";

export interface RuleInput {
  draft: Draft;
  ticket: Ticket;
  request: CheckRequest;
  profile: Profile;
  flags: ReadonlyMap<string, unknown>;
  /** Absent when the context stage failed. */
  risk: Risk | undefined;
  customerLanguage: TextLanguage;
  /** The sensitive values in the draft, less those that the policy allows. */
  sensitive: Sensitive[];
  /** The sensitive values in the whole request. */
  known: Known;
  /** When the check came in, in milliseconds since the epoch. */
  now: number;
}

/** A sentence or a word list's match is a finding as it is. Leave out both spans when the fault is an omission. */
export interface Finding {
  /** Into `draft.plain.text`. */
  span?: Span;
  /** Into `draft.submitted`, for what the plain text does not hold. */
  submittedSpan?: Span;
  severity?: Severity;
  basis?: Rule["basis"];
  message?: Wording;
  fix?: Wording;
  /** What takes the span's place in the suggested revision. */
  replacement?: Wording;
}

export interface Rule {
  code: string;
  severity: Severity;
  criterion: Criterion;
  /** A `proof`, which is the default, is final. A model may clear a `suspicion`. */
  basis?: "proof" | "suspicion";
  /** What the rule flags and allows, and why. The rule reference is made from it. */
  why: string;
  message: Wording;
  fix: Wording;
  find(input: RuleInput): Finding[];
}

/** A built-in code brings its own severity and criterion. Any other is medium and counts under policy unless it says so. */
export function defineRule(rule: Omit<Rule, "severity" | "criterion"> & Partial<Rule>): Rule {
  return { ...(isIssueCode(rule.code) ? gradeOf(rule.code) : { severity: "medium", criterion: "policy" }), ...rule };
}

/** The sentences in which one of the phrases stands and is not denied. */
export const saying = (sentences: Sentence[], phrases: WordList): Sentence[] =>
  sentences.filter((sentence) => says(sentence, phrases));

export const holding = (sentences: Sentence[], phrases: WordList): Sentence[] =>
  sentences.filter((sentence) => phrases.has(sentence));
