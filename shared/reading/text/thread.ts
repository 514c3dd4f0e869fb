import { type Span, spanOfMatch, spansOf } from "../../basics/span.ts";
import { withWords } from "../languages/packs.ts";
import type { Markup } from "./markup.ts";

const WROTE = withWords(/<thread.wrote>\s?:?[\s-]*$/iu);
/** How a header starts that a mail client may have wrapped. */
const DATED_START = withWords(
  /^[\s-]*(?:<thread.dated_start>|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d{1,2} \p{L}+\.? \d{4})/u,
);
const DATE_OR_ADDRESS = /\d{1,2}[:./]\d{2}|\d{4}|@/;
const DATED_SENDER = /\d{1,2}:\d{2}.{0,120}@[^\s>]+>?\)?\s?:\s*$/u;
const DIVIDER = withWords(/^[\s>]*[-_=]{2,}\s*<thread.divider>/iu);
const FROM_HEADER = withWords(/^[\s>*]*<thread.from_header>\s?:/iu);
const NEXT_HEADER = withWords(/^[\s>*]*<thread.next_header>\s?:/iu);
const QUOTE_MARK = /^\s*>(?!:)/;
const SIGN_OFF = withWords(/^\s*(?:--|—|__+|<thread.sign_off>)[,.!]?\s*$/iu);
const LONGEST_HEADER = 300;
const SIGNATURE = { lines: 6, lineLength: 70 };

interface Line {
  text: string;
  span: Span;
}

function opensThread({ text }: Line, following: Line[]): boolean {
  const next = following[0]?.text ?? "";
  const wrapped = DATED_START.test(text) ? [`${text} ${next}`, `${text} ${next} ${following[1]?.text ?? ""}`] : [];
  const headers = [text, ...wrapped].filter((header) => header.length <= LONGEST_HEADER);
  const namesWriter = (header: string): boolean =>
    WROTE.test(header) && (DATE_OR_ADDRESS.test(header) || (/[:-]\s*$/.test(header) && QUOTE_MARK.test(next)));
  return (
    headers.some((header) => namesWriter(header) || DATED_SENDER.test(header)) ||
    (headers.length > 0 && (DIVIDER.test(text) || (FROM_HEADER.test(text) && NEXT_HEADER.test(next))))
  );
}

/** After a thread's header all is quoted, unless the quote has `>` marks: then unmarked lines are the writer's own. */
function quotedLines(lines: Line[]): Set<Line> {
  const quoted = new Set(lines.filter((line) => QUOTE_MARK.test(line.text)));
  const header = lines.findIndex((line, i) => opensThread(line, lines.slice(i + 1, i + 3)));
  if (header < 0) return quoted;
  const firstMarked = lines.slice(header, header + 4).findIndex((line) => quoted.has(line));
  for (const line of lines.slice(header, firstMarked < 0 ? undefined : header + firstMarked)) quoted.add(line);
  return quoted;
}

/** A signature is a sign-off and a few short lines. A sentence after it, such as a postscript, is part of the body. */
function signatureLines(own: Line[]): Line[] {
  const from = Math.max(1, own.length - SIGNATURE.lines - 1);
  const signOff = own.findIndex((line, i) => i >= from && line.text.length < 100 && SIGN_OFF.test(line.text));
  if (signOff < 0) return [];
  const isName = ({ text }: Line): boolean =>
    text.length <= SIGNATURE.lineLength && !/^\s*p\.?\s?s\b|\S+ \S+ \S+.*[.!?]\s*$/i.test(text);
  return own.slice(signOff).filter((line, i) => i === 0 || isName(line));
}

/** Finds the quoted thread and the signature in plain text. */
export function readThread(text: string): Markup["regions"] {
  const lines = Array.from(
    text.matchAll(/[^\n]+/g),
    (match): Line => ({ text: match[0], span: spanOfMatch(match) }),
  ).filter((line) => line.text.trim());
  const quoted = quotedLines(lines);
  const own = lines.filter((line) => !quoted.has(line));
  // A text that is all quotation has no other words to judge, so the quotation is what it says.
  if (own.length === 0) return [];
  return [
    ...Array.from(quoted, ({ span }) => ({ kind: "quoted" as const, span })),
    ...signatureLines(own).map(({ span }) => ({ kind: "signature" as const, span })),
    ...spansOf(text, /(?<=\n\n {4})[a-z$][^\n]*/g).map((span) => ({ kind: "code" as const, span })),
  ];
}
