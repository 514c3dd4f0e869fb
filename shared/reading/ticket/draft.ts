import { memoized } from "../../basics/memoized.ts";
import type { Span } from "../../basics/span.ts";
import type { Outcome } from "../../domain/failure.ts";
import { type Basis, type Criterion, type Issue, isAtLeast, type Severity } from "../../domain/issue.ts";
import type { Profile } from "../../domain/profile.ts";
import { severityIn } from "../../domain/profile.ts";
import type { ContextOutput } from "../../domain/stage-outputs.ts";
import type { PlainText, TextLanguage } from "../../domain/text.ts";
import type { Language, Wording } from "../../messages/catalog.ts";
import { isMessage, readerLanguageFor, textOf } from "../../messages/catalog.ts";
import { languageOf } from "../text/language.ts";
import { toPlain } from "../text/plain.ts";
import type { Sentence } from "../text/sentence.ts";
import { ownSentences, sentencesOf } from "../text/sentences.ts";

export interface Draft {
  submitted: string;
  plain: PlainText;
  /** All that will be sent, quoted and hidden parts too. */
  sentences: Sentence[];
  /** The writer's own words and code. */
  own: Sentence[];
  /** The writer's own words. */
  body: Sentence[];
  /** The body with the signature and the footer. What must never be said is sought in all of these. */
  written: Sentence[];
  language: TextLanguage;
}

const sentencesIn = memoized(sentencesOf);

/** Takes the context stage's reading of the draft, and makes one when that stage gave none. */
export function draftOf(submitted: string, context?: Outcome<Pick<ContextOutput, "draft" | "draft_language">>): Draft {
  const plain = context?.ok ? context.value.draft : toPlain(submitted);
  const sentences = sentencesIn(plain);
  const own = ownSentences(sentences);
  const body = own.filter(({ region }) => region === "body");
  return {
    submitted,
    plain,
    sentences,
    own,
    body,
    written: sentences.filter(({ region }) => region === "body" || region === "signature"),
    language: context?.ok ? context.value.draft_language : languageOf(body),
  };
}

export interface IssueTemplate {
  code: string;
  severity: Severity;
  criterion: Criterion;
  basis: Basis;
  message: Wording;
  fix: Wording;
  /** Into the draft as submitted. */
  span?: Span;
  edit?: Issue["edit"];
  needs?: Issue["needs"];
}

export const voiceOf = (profile: Profile, language: TextLanguage): Language =>
  profile.language === "auto" ? readerLanguageFor(language) : profile.language;

/** A model is not asked about what was left out, so it may clear nothing of a code that has this many issues. */
export const MOST_OF_ONE_CODE = 20;

/** Words the issues in the draft's language and grades them as the profile says. Of one code, the worst 20 are kept. */
export function issuesOf(templates: IssueTemplate[], stage: Issue["stage"], draft: Draft, profile: Profile): Issue[] {
  const voice = voiceOf(profile, draft.language);
  const counts = new Map<string, number>();
  return templates
    .toSorted(worstFirst)
    .flatMap(({ code, severity: usual, criterion, basis, message, fix, span, edit, needs }) => {
      const severity = severityIn(profile, code, usual);
      const count = (counts.get(code) ?? 0) + 1;
      counts.set(code, count);
      if (severity === "off" || count > MOST_OF_ONE_CODE) return [];
      return [
        {
          code,
          severity,
          criterion,
          message: textOf(message, voice),
          ...(span && { evidence: draft.submitted.slice(...span), span }),
          fix: textOf(fix, voice),
          ...(edit && { edit }),
          stage,
          basis,
          ...(needs && { needs }),
          wording: { ...(isMessage(message) && { message }), ...(isMessage(fix) && { fix }) },
        },
      ];
    });
}

export const worstFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  Number(isAtLeast(b.severity, a.severity)) - Number(isAtLeast(a.severity, b.severity));
