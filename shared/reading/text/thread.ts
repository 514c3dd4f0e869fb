import { spansOf, withoutOverlaps } from "../../basics/span.ts";
import type { PlainText } from "../../domain/text.ts";
import { withWords } from "../languages/packs.ts";
import type { Line } from "./lines.ts";
import { linesOf } from "./lines.ts";
import type { Markup } from "./markup.ts";
import { closingOf } from "./signature.ts";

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
const LONGEST_HEADER = 300;

function opensThread({ text }: Line, following: Line[], isSetOff: (line: Line) => boolean): boolean {
  const next = following[0]?.text ?? "";
  const wrapped = DATED_START.test(text) ? [`${text} ${next}`, `${text} ${next} ${following[1]?.text ?? ""}`] : [];
  const headers = [text, ...wrapped].filter((header) => header.length <= LONGEST_HEADER);
  const namesWriter = (header: string): boolean =>
    WROTE.test(header) &&
    (DATE_OR_ADDRESS.test(header) ||
      (/[:-]\s*$/.test(header) && (QUOTE_MARK.test(next) || following.slice(0, 1).some(isSetOff))));
  return (
    headers.some((header) => namesWriter(header) || DATED_SENDER.test(header)) ||
    (headers.length > 0 && (DIVIDER.test(text) || (FROM_HEADER.test(text) && NEXT_HEADER.test(next))))
  );
}

/** True for a line of a quoted message's header, which names who wrote to whom. */
export const isHeaderLine = (text: string): boolean =>
  [FROM_HEADER, NEXT_HEADER, WROTE, DATED_SENDER, DATED_START].some((pattern) =>
    pattern.test(text.slice(0, LONGEST_HEADER)),
  );

/** After a thread's header all is quoted, unless `>` or a blockquote marks the quote: then other lines are the writer's own. */
function quotedLines(lines: Line[], isWithin: (line: Line, kind: "quoted" | "blockquote") => boolean): Set<Line> {
  const quoted = new Set(lines.filter((line) => QUOTE_MARK.test(line.text) || isWithin(line, "quoted")));
  const header = lines.findIndex((line, i) =>
    opensThread(line, lines.slice(i + 1, i + 3), (next) => isWithin(next, "blockquote")),
  );
  if (header < 0) return quoted;
  const isMarked = (line: Line): boolean => QUOTE_MARK.test(line.text) || isWithin(line, "blockquote");
  const firstMarked = lines.slice(header, header + 4).findIndex(isMarked);
  lines.slice(header).forEach((line, i) => {
    if (firstMarked < 0 || i < firstMarked || isMarked(line)) quoted.add(line);
  });
  return quoted;
}

/** Finds the quoted thread, the signature and the footer in plain text. `marked` is what its markup has set apart. */
export function readThread(text: string, marked: Markup["regions"]): PlainText["regions"] {
  const covered = (wanted: string): Uint8Array => {
    const places = new Uint8Array(marked.length > 0 ? text.length : 0);
    for (const { span } of withoutOverlaps(marked.filter(({ kind }) => kind === wanted))) places.fill(1, ...span);
    return places;
  };
  const within = { quoted: covered("quoted"), blockquote: covered("blockquote") };
  const lines = linesOf(text);
  const quoted = quotedLines(lines, ({ span }, kind) => within[kind][span[0]] === 1);
  const own = lines.filter((line) => !quoted.has(line));
  // A text that is all quotation has no other words to judge, so the quotation is what it says.
  if (own.length === 0) return [];
  return [
    ...Array.from(quoted, ({ span }) => ({ kind: "quoted" as const, span })),
    ...closingOf(own).map((span) => ({ kind: "signature" as const, span })),
    ...spansOf(text, /(?<=\n\n {4})[a-z$][^\n]*/g).map((span) => ({ kind: "code" as const, span })),
  ];
}
