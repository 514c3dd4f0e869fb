import type { Span } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import { isStopWord } from "./grammar.ts";
import type { Line } from "./lines.ts";
import type { Sentence } from "./sentence.ts";
import { asSentence } from "./sentence.ts";
import { sentenceSpans } from "./sentence-ends.ts";
import { packPhrases } from "./word-list.ts";

/* What follows a message's body: a sign-off, a signature and a legal footer. Any other line there is still the body. */

const SIGN_OFF = withWords(/^\s*(?:--|—|__+|<thread.sign_off>)[,.!]?\s*$/iu);
const LAST_LINES = 16;
const LONGEST_LINE = 160;

const ROLE = packPhrases("signature.role");
/** Words that stand beside a contact or opening hours. */
const LABEL = packPhrases("signature.label");
/** Words that only a sentence has. */
const OF_A_SENTENCE = packPhrases("signature.of_a_sentence");

function isSignatureLine({ text }: Line): boolean {
  if (text.length > LONGEST_LINE || /^\s*p\.?\s?s\b|[?:]\s*$/i.test(text)) return false;
  const line = asSentence(text);
  if (OF_A_SENTENCE.has(line)) return false;
  const known = new Set(
    [ROLE, LABEL].flatMap((list) => list.all(line)).flatMap(({ from, to }) => line.tokens.slice(from, to)),
  );
  const others = line.tokens.filter(
    (token) =>
      !known.has(token) &&
      !isStopWord(token.word) &&
      /^\p{Ll}{3,}$/u.test(text.slice(token.start, token.end)) &&
      !/^[./]/.test(text[token.start - 1] ?? "") &&
      !/^[./]\w/.test(text.slice(token.end, token.end + 2)),
  );
  return others.length <= (ROLE.has(line) ? 2 : line.tokens.length === 1 ? 1 : 0);
}

const STARTS_WITH_A_NAME = /^[\s—–-]*\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}'’-]*\.?){0,2}\s*(?:$|[,|(—–-])/u;

function signatureOf(lines: Line[]): Line[] {
  const signOff = lines.findIndex(({ text }) => text.length < 100 && SIGN_OFF.test(text));
  if (signOff >= 0) return lines.slice(signOff).filter((line, i) => i === 0 || isSignatureLine(line));
  // With no sign-off, a name and a number could be anybody's, so a role must show that they are the writer's.
  const last = lines.slice(lines.findLastIndex((line) => !isSignatureLine(line) || /[.!]\s*$/.test(line.text)) + 1);
  const hasRole = ({ text }: Line): boolean => ROLE.has(asSentence(text));
  const first = last.findIndex((line) => STARTS_WITH_A_NAME.test(line.text) || hasRole(line));
  return first >= 0 && last.some(hasRole) ? last.slice(first) : [];
}

/** One of these makes a line below the signature a footer. */
const IMPRINT = packPhrases("signature.imprint");
/** It takes two of these, since a body may have any one. */
const NOTICE = packPhrases("signature.notice");
/** A footer speaks for a company, and never in the first person. */
const PERSONAL = packPhrases("signature.personal");
const OF_THE_READERS_CASE = packPhrases("signature.of_the_readers_case");

const LONGEST_FOOTER = 2000;
const isBoilerplate = (words: Sentence): boolean => IMPRINT.has(words) || NOTICE.has(words);

function footerOf(lines: Line[], isBelowSignature: (line: Line) => boolean): Span[] {
  const read = lines.map((line) => ({ line, words: asSentence(line.text.slice(0, LONGEST_FOOTER)) }));
  const noticesIn = (some: typeof read): number => some.flatMap(({ words }) => NOTICE.all(words)).length;
  const [everywhere, below] = [noticesIn(read), noticesIn(read.filter(({ line }) => isBelowSignature(line)))];
  const isFooter = ({ line, words }: (typeof read)[number]): boolean =>
    isBelowSignature(line)
      ? IMPRINT.has(words) || (below >= 2 && NOTICE.has(words))
      : (IMPRINT.first(words)?.from === 0 && line === lines.at(-1)) ||
        (everywhere >= 4 && NOTICE.all(words).length >= 2);
  return read.filter(isFooter).flatMap(({ line, words: { text } }) =>
    sentenceSpans(text)
      .filter((span) => {
        const words = asSentence(text.slice(...span));
        return (
          !PERSONAL.has(words) && !words.text.endsWith("?") && (isBoilerplate(words) || !OF_THE_READERS_CASE.has(words))
        );
      })
      .map(([start, end]): Span => [line.span[0] + start, line.span[0] + end]),
  );
}

/** The signature and the footer among a writer's own lines. The first line is always the body. */
export function closingOf(own: Line[]): Span[] {
  const last = own.slice(Math.max(1, own.length - LAST_LINES));
  const aboveFooter = last.findLastIndex(({ text }) => !isBoilerplate(asSentence(text.slice(0, LONGEST_FOOTER))));
  const signature = signatureOf(last.slice(0, aboveFooter + 1));
  const from = signature[0]?.span[0] ?? Number.POSITIVE_INFINITY;
  return [...signature.map(({ span }) => span), ...footerOf(last, ({ span }) => span[0] > from)];
}
