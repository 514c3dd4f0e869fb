import { RE2JS } from "re2js";
import { memoized } from "../../../shared/basics/memoized.ts";
import type { Span } from "../../../shared/basics/span.ts";
import type { Profile } from "../../../shared/domain/profile.ts";
import { messageOf } from "../../../shared/messages/catalog.ts";
import { literalList } from "../../../shared/reading/text/word-list.ts";
import type { Draft } from "../../../shared/reading/ticket/draft.ts";
import { defineRule, type Finding } from "../rule.ts";

type Finder = (draft: Draft) => Finding[];

/** Marks alone, such as "!!!", or a script that puts no spaces between words. Such a phrase is sought as it is written. */
const HAS_NO_WORDS =
  /^[^\p{L}\p{N}]*$|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** The writer's words and signature as one run, so that a phrase is found across a line break too. */
function phraseFinder(phrases: readonly string[]): Finder {
  const unspaced = phrases.filter((phrase) => phrase.trim() && HAS_NO_WORDS.test(phrase));
  const list = literalList(phrases.filter((phrase) => !unspaced.includes(phrase)));
  return ({ sentences, plain }) => {
    const tokens = sentences.filter(({ region }) => region !== "quoted").flatMap((sentence) => sentence.tokens);
    const spans = unspaced.flatMap((phrase): Span[] => {
      const at = plain.text.indexOf(phrase);
      return at < 0 ? [] : [[at, at + phrase.length]];
    });
    return [
      ...list.all({ text: plain.text, span: [0, plain.text.length], tokens, region: "body", isQuestion: false }),
      ...spans.map((span) => ({ span })),
    ];
  };
}

function patternFinder(pattern: string): Finder {
  const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  return ({ sentences }) =>
    sentences.flatMap(({ text, span: [offset], region }): Finding[] => {
      const matcher = compiled.matcher(text);
      return region !== "quoted" && matcher.find() && matcher.end() > matcher.start()
        ? [{ span: [offset + matcher.start(), offset + matcher.end()] }]
        : [];
    });
}

const findersOf = memoized((profile: Profile): Finder[] => {
  const plain = profile.forbidden_phrases.filter((entry) => typeof entry === "string");
  const detailed = profile.forbidden_phrases.filter((entry) => typeof entry !== "string");
  const finders = detailed.map(({ phrase = "", pattern, severity, fix }): Finder => {
    const find = pattern ? patternFinder(pattern) : phraseFinder([phrase]);
    return (draft) => find(draft).map(({ span }) => ({ span, severity, fix }));
  });
  return plain.length > 0 ? [phraseFinder(plain), ...finders] : finders;
});

export const forbiddenPhrase = defineRule({
  code: "forbidden_phrase",
  why: "Flags the phrases and RE2 patterns under `forbidden_phrases` in the profile, and the phrases in the request's policy. Case, spacing and punctuation do not matter in a phrase. A quoted thread passes.",
  message: messageOf("forbidden_phrase.message"),
  fix: messageOf("forbidden_phrase.fix"),
  find({ draft, profile, request }) {
    const requested = request.policy?.forbidden_phrases;
    return [...findersOf(profile), ...(requested?.length ? [phraseFinder(requested)] : [])].flatMap((find) =>
      find(draft),
    );
  },
});
