import {
  applyEdits,
  type Edit,
  lastAtOrBefore,
  matchesOf,
  type Span,
  spanOfMatch,
  withoutOverlaps,
} from "../../basics/span.ts";
import type { PlainText } from "../../domain/text.ts";
import { readHtml, readMarkdown } from "./markup.ts";
import { readThread } from "./thread.ts";

type Shift = PlainText["shifts"][number];

const ODD_CHARACTERS =
  /(?:[\p{Cf}\r]|\u034f)+|[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000\u2028\u2029\u2010\u2011\uff10-\uff19]/gu;

function ordinaryFormOf(odd: string): string {
  if (/[\u2028\u2029]/.test(odd)) return "\n";
  if (/[\u2010\u2011]/.test(odd)) return "-";
  if (/\p{Zs}/u.test(odd)) return " ";
  return /\p{Nd}/u.test(odd) ? odd.normalize("NFKC") : "";
}

const MARK = /[\u0300-\u034e]/;
const MARKED_LETTERS = /\p{L}[\u0300-\u034e]{1,8}/gu;

/** A letter that is written with a separate mark, as macOS and PDFs write accents, becomes one. A stress mark is dropped. */
const oddEdits = (text: string): Edit[] => [
  ...matchesOf(text, ODD_CHARACTERS).map((match) => ({ span: spanOfMatch(match), text: ordinaryFormOf(match[0]) })),
  ...(MARK.test(text) ? matchesOf(text, MARKED_LETTERS) : []).map((match) => ({
    span: spanOfMatch(match),
    text: match[0].normalize().replace(/\p{M}/gu, ""),
  })),
];

/** The text with ordinary spaces, digits and letters. Markup stays. */
export const withOrdinaryCharacters = (text: string): string => applyEdits(text, withoutOverlaps(oddEdits(text)));

function shiftsOf(edits: Edit[]): Shift[] {
  let offset = 0;
  return edits.map(({ span, text }) => {
    const start = span[0] + offset;
    offset += text.length - (span[1] - span[0]);
    return { plain: [start, start + text.length], submitted: span };
  });
}

/** Where the character at `index` lies on the other side. One inside an edit stands for the whole edit. */
function cross(shifts: Shift[], index: number, from: keyof Shift, to: keyof Shift): Span {
  const shift = shifts[lastAtOrBefore(shifts, index, (item) => item[from][0])];
  if (shift && index < shift[from][1]) return shift[to];
  const start = shift ? shift[to][1] + index - shift[from][1] : index;
  return [start, start + 1];
}

const crossSpan = (shifts: Shift[], [start, end]: Span, from: keyof Shift, to: keyof Shift): Span => [
  cross(shifts, start, from, to)[0],
  cross(shifts, Math.max(start, end - 1), from, to)[1],
];

/** One line with none of these has no markup, odd character or thread. */
const MAY_NEED_WORK = /[^\p{L}\d !"$%'()+,./:;=?@«»—–№_-]|__/u;

export function toPlain(submitted: string): PlainText {
  if (!MAY_NEED_WORK.test(submitted)) return { text: submitted, shifts: [], regions: [] };
  const html = readHtml(submitted);
  const markdown = readMarkdown(submitted);
  const edits = withoutOverlaps([...html.edits, ...markdown.edits, ...oddEdits(submitted)]);
  const text = applyEdits(submitted, edits);
  const shifts = shiftsOf(edits);
  const marked = [...html.regions, ...markdown.regions].map(({ kind, span }) => ({
    kind,
    span: crossSpan(shifts, span, "submitted", "plain"),
  }));
  const regions = marked.flatMap(({ kind, span }) => (kind === "blockquote" ? [] : [{ kind, span }]));
  return { text, shifts, regions: [...regions, ...readThread(text, marked)] };
}

/** Turns a span of the plain text into a span of the text as submitted. */
export const toSubmitted = (plain: PlainText, span: Span): Span => crossSpan(plain.shifts, span, "plain", "submitted");
