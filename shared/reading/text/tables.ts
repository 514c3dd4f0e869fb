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

/** The Markdown tables of a text: their rows of data, and the span of every line that belongs to one. */
export function readTables(text: string): { rows: TableRow[]; lines: Span[] } {
  const rows: TableRow[] = [];
  const lines: Span[] = [];
  const all = text.includes("|") ? matchesOf(text, LINE) : [];
  let header: Span[] = [];
  all.forEach((line, i) => {
    if (!ROW.test(line[0])) return;
    const span = spanOfMatch(line);
    if (!ROW.test(all[i - 1]?.[0] ?? "")) header = [];
    lines.push(span);
    if (RULE.test(line[0])) return;
    const cells = matchesOf(line[0], CELL).map((cell) => spanOfMatch(cell).map((at) => at + line.index) as Span);
    if (RULE.test(all[i + 1]?.[0] ?? "")) header = cells;
    else rows.push({ span, cells, header });
  });
  return { rows, lines };
}
