import { matchesOf, type Span, spanOfMatch } from "../../basics/span.ts";

export interface TableRow {
  /** The whole line. */
  span: Span;
  cells: Span[];
  /** The cells of the table's header, which all its rows share. Empty when it has none. */
  header: Span[];
}

const LINE = /[^\n]+/g;
const ROW = /^\s*\|.*\|\s*$/;
const RULE = /^[\s|:]*-[\s|:-]*$/;
const CELL = /(?<=\|)[^|]*(?=\|)/g;

const LONGEST_ROW = 4000;
const TABBED_ROW = /^ *[^\s][^\t]*\t\s*\S/;
const TABBED_CELL = /[^\t]*\t|[^\t]+$/g;

/** A line of a price list: a short name, a dash and a figure. */
const DASHED_ROW = /^[^—–\d.]{1,40} [—–] [^—–.]{0,10}\d[^—–]{0,30}$/;
const DASHED_CELL = /[^—–]+/g;

/** A text's tables, in Markdown or with tabs or dashes between cells: their rows of data, and the span of every line that belongs to one. */
export function readTables(text: string): { rows: TableRow[]; lines: Span[] } {
  const rows: TableRow[] = [];
  const lines: Span[] = [];
  const all = /[|\t—–]/.test(text) ? matchesOf(text, LINE) : [];
  const fits = (pattern: RegExp, i: number): boolean => pattern.test(all[i]?.[0].slice(0, LONGEST_ROW) ?? "");
  let header: Span[] = [];
  all.forEach((line, i) => {
    const isInRun = (pattern: RegExp): boolean => fits(pattern, i) && (fits(pattern, i - 1) || fits(pattern, i + 1));
    const row = [TABBED_ROW, DASHED_ROW].find(isInRun) ?? ROW;
    if (!fits(row, i)) return;
    const isTabbed = row === TABBED_ROW;
    const isFirst = !fits(row, i - 1);
    if (isFirst) header = [];
    lines.push(spanOfMatch(line));
    if (fits(RULE, i)) return;
    const cells = matchesOf(line[0], isTabbed ? TABBED_CELL : row === ROW ? CELL : DASHED_CELL).map(
      (cell) => spanOfMatch(cell).map((at) => at + line.index) as Span,
    );
    if (isTabbed ? isFirst && !/\d/.test(line[0]) : fits(RULE, i + 1)) header = cells;
    else rows.push({ span: spanOfMatch(line), cells, header });
  });
  return { rows, lines };
}
